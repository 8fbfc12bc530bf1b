// MCP over HTTP: its guards, and how a call is cancelled there.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { INITIALIZE, META, MODERN, Site, content, letter, request, until } from "./support.mjs";

let site, token;

before(async () => {
  site = await Site.create();
  await site.serve();
  token = await site.token("web");
});
after(() => site.close());

const headers = (more) => ({
  authorization: `Bearer ${token}`,
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
  ...more,
});
const message = (method, params) => ({ jsonrpc: "2.0", id: 1, method, params });
const post = (more, body = message("initialize", INITIALIZE)) => request(site.url, { headers: headers(more), body });
const connect = () => site.connect(new StreamableHTTPClientTransport(new URL(site.url), { requestInit: { headers: headers() } }));
const withdrawn = () => until(async () => (await site.approvals()).length === 0);

test("the official SDK reads mail, on record under its token's client", async () => {
  const client = await connect();
  const result = await client.callTool({ name: "messages_search", arguments: { query: "harbour" } });
  assert.equal(content(result).messages[0].subject, "Lunch on Friday");
  const rows = JSON.parse(await site.owner("activity", "--json"));
  assert.equal(rows.find((row) => row.tool === "messages_search").caller.client, "web");
});

test("a request without a valid token is refused", async () => {
  for (const authorization of ["", "Bearer", "Bearer wrong", `Basic ${token}`, token]) {
    const response = await post({ authorization });
    assert.equal(response.status, 401, authorization);
    assert.match(JSON.parse(response.text).message, /--http-token/);
  }
});

test("another site's Host or Origin is refused, even with a token", async () => {
  const { origin, port } = new URL(site.url);
  assert.equal((await post({ origin })).status, 200);
  assert.equal((await post({ host: `localhost:${port}` })).status, 200);
  for (const host of [`example.com:${port}`, "127.0.0.1.example.com", "localhost.example.com"]) {
    assert.equal((await post({ host, origin: `http://${host}` })).status, 403, host);
  }
  for (const foreign of ["https://example.com", "null", "http://127.0.0.1:1"]) {
    assert.equal((await post({ origin: foreign })).status, 403, foreign);
  }
});

test("a body past the limit is refused", async () => {
  assert.equal((await post({}, "x".repeat((4 << 20) + 1))).status, 413);
});

test("a session belongs to one client, and ends with its token", async () => {
  const own = { authorization: `Bearer ${await site.token("brief")}` };
  const session = { "mcp-session-id": (await post(own)).headers["mcp-session-id"] };
  const list = async (more) => (await post({ ...session, ...more }, message("tools/list"))).status;
  assert.equal(await list(own), 200);
  assert.equal(await list({}), 404);
  await site.owner("clients", "revoke", "brief");
  assert.equal(await list(own), 401);
});

test("the owner API is not served", async () => {
  const response = await request(new URL("/owner", site.url), { headers: headers(), body: { request: { call: "overview" } } });
  assert.equal(response.status, 404);
});

test("only loopback is served", async () => {
  await assert.rejects(site.owner("ui", "--listen", "0.0.0.0:0"), ({ stderr }) => /loopback only/.test(stderr));
});

test("in a session, a notification cancels", async () => {
  const [client, cancel] = [await connect(), new AbortController()];
  const held = assert.rejects(client.callTool(letter("Session"), undefined, { signal: cancel.signal }));
  await site.waiting();
  cancel.abort();
  await Promise.all([held, withdrawn()]);
});

test("without a session, closing the response cancels, and the host's stopping does not", async () => {
  const hold = (subject, signal) =>
    fetch(site.url, {
      method: "POST",
      headers: headers({ "mcp-protocol-version": MODERN, "mcp-method": "tools/call", "mcp-name": "mail_send" }),
      body: JSON.stringify(message("tools/call", { ...letter(subject), _meta: { ...META, progressToken: 1 } })),
      signal,
    });
  const cancel = new AbortController();
  assert.equal((await hold("Closed", cancel.signal)).headers.get("content-type"), "text/event-stream");
  await site.waiting();
  cancel.abort();
  await withdrawn();

  const response = await hold("Stopped");
  const id = await site.waiting();
  await site.stop();
  await response.body.cancel().catch(() => {});
  assert.equal(await site.waiting(), id);
});
