// The review page's server: its guards, and its way to the host.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PASSPHRASE, Site, request, until } from "./support.mjs";

let site, page, token;

before(async () => {
  site = await Site.create();
  let printed = "";
  site.spawn("ui", "--listen", "127.0.0.1:0", "--passphrase-ref", "env:PASSPHRASE").stdout.on("data", (data) => (printed += data));
  [, page, token] = await until(() => printed.match(/(http:\S+)#(\w{64})/));
});
after(() => site.close());

const OVERVIEW = { request: { call: "overview" } };
const post = (body, headers, path = "owner") =>
  request(page + path, { headers: { authorization: `Bearer ${token}`, ...headers }, body });

test("the page comes with a strict policy, no cookie and no token", async () => {
  const { status, headers, text } = await request(page, { method: "GET" });
  assert.equal(status, 200);
  assert.equal(headers["content-type"], "text/html");
  assert.equal(headers["cache-control"], "no-store");
  assert.match(headers["content-security-policy"], /^default-src 'none';.*frame-ancestors 'none'$/);
  assert.doesNotMatch(headers["content-security-policy"], /unsafe/);
  assert.equal(headers["set-cookie"], undefined);
  assert.ok(!text.includes(token));
  const script = await request(new URL(text.match(/src="(.+?)"/)[1], page), { method: "GET" });
  assert.equal(script.headers["content-type"], "text/javascript");
  assert.equal((await request(`${page}..%2fpackage.json`, { method: "GET" })).status, 404);
});

test("the token counts only in its header", async () => {
  assert.equal(JSON.parse((await post(OVERVIEW)).text).configured, true);
  for (const authorization of ["", "Bearer ", `Bearer ${token.slice(1)}`, `Bearer ${"0".repeat(64)}`]) {
    assert.equal((await post(OVERVIEW, { authorization, cookie: `token=${token}` }, `owner?token=${token}`)).status, 401);
  }
});

test("another site gets nothing, even with the token", async () => {
  assert.equal((await post(OVERVIEW, { origin: new URL(page).origin })).status, 200);
  assert.equal((await post(OVERVIEW, { origin: "https://example.com" })).status, 403);
  assert.equal((await post(OVERVIEW, { host: "example.com", origin: "http://example.com" })).status, 403);
  assert.equal((await request(page, { method: "GET", headers: { host: "example.com" } })).status, 403);
  const preflight = await request(`${page}owner`, { method: "OPTIONS", headers: { origin: "https://example.com" } });
  assert.equal(preflight.headers["access-control-allow-origin"], undefined);
});

test("a bad body is refused, and not quoted back", async () => {
  const { status, text } = await post({ request: { call: "overview" }, proof: PASSPHRASE });
  assert.equal(status, 400);
  assert.ok(!text.includes(PASSPHRASE));
  assert.equal((await post("x".repeat((4 << 20) + 1))).status, 413);
});

test("the token is no proof of presence", async () => {
  const pair = { call: "add_client", name: "new", tools: ["mail"], http_token: false };
  const refused = await post({ request: pair });
  assert.deepEqual([refused.status, JSON.parse(refused.text).error], [403, "proof_required"]);
  assert.equal((await post({ request: pair, proof: { passphrase: PASSPHRASE } })).status, 200);
});

test("it makes way for a host that starts, and outlives it", async () => {
  await site.serve();
  assert.equal((await post(OVERVIEW)).status, 200);
  await site.stop();
  assert.equal((await post(OVERVIEW)).status, 200);
});
