// The launcher's duties, line by line.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { DRAWBRIDGE, INITIALIZE, Lines, META, MODERN, Site, content, letter } from "./support.mjs";

const LIST = { name: "messages_list", arguments: { mailbox: "INBOX" } };
const SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";

let site;

before(async () => (site = await Site.create()));
after(() => site.close());

/** Starts a launcher with no environment at all. */
function launch(t, args = site.launcher().args) {
  const child = spawn(DRAWBRIDGE, args, { env: {}, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  return Object.assign(new Lines(child.stdout, child.stdin), { child });
}

async function openSession(t, args) {
  const launcher = launch(t, args);
  await launcher.request("initialize", INITIALIZE);
  launcher.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return launcher;
}

async function serve(t) {
  await site.serve();
  t.after(() => site.stop());
}

test("with no host it answers the handshake and the lists, and a call with one sentence", async (t) => {
  const home = join(site.folder, "absent");
  const launcher = launch(t, ["mcp", "--client", "agent", "--home", home]);
  assert.ok((await launcher.request("server/discover", { _meta: META })).result.supportedVersions.includes(MODERN));
  const { result } = await launcher.request("initialize", { ...INITIALIZE, protocolVersion: "2025-06-18" });
  assert.equal(result.protocolVersion, "2025-06-18");
  assert.deepEqual((await launcher.request("ping")).result, {});
  const names = (await launcher.request("tools/list")).result.tools.map((tool) => tool.name);
  assert.ok(names.includes("mail_send") && !names.includes("accounts_sync"));
  const refused = (await launcher.request("tools/call", LIST)).result;
  assert.equal(refused.isError, true);
  assert.match(content(refused).message, /^Drawbridge is not running, so nothing was done; .*drawbridge serve/);
  assert.equal(existsSync(home), false);
});

test("it finds a host that starts later, and its own lists were that host's in both eras", async (t) => {
  const lists = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"];
  const read = (launcher, params) => Promise.all(lists.map(async (list) => (await launcher.request(list, params)).result));
  const [legacy, modern] = [await openSession(t), launch(t)];
  const alone = [await read(legacy), await read(modern, { _meta: META })];
  assert.equal(alone[1][0].cacheScope, "private");
  await serve(t);
  await legacy.notification("tools/list_changed");
  assert.deepEqual([await read(legacy), await read(modern, { _meta: META })], alone);
  assert.equal(content((await legacy.request("tools/call", LIST)).result).total, 1);
  assert.deepEqual([...legacy.received, ...modern.received], []);
});

for (const [signal, outcome] of [["SIGTERM", /approval_pending/], ["SIGKILL", /outcome is unknown.*operations_status/]]) {
  test(`a call in flight at ${signal} is answered, not repeated and not withdrawn`, async (t) => {
    await serve(t);
    const launcher = await openSession(t);
    const held = launcher.start("tools/call", letter(signal));
    const operation = await site.waiting();
    await site.stop(signal);
    const { result } = await launcher.answer(held);
    assert.equal(result.isError, signal === "SIGKILL");
    assert.match(result.content[0].text, outcome);

    await site.serve();
    const status = await launcher.request("tools/call", { name: "operations_status", arguments: { operation } });
    assert.equal(content(status.result).status, "approval_pending");
    await site.owner("approvals", "deny", operation);
    // A repeated call would have joined the request, and been answered by the refusal.
    await launcher.request("tools/call", LIST);
    assert.deepEqual(launcher.received, []);
  });
}

test("a subscription outlives the host, and ends when it is cancelled", async (t) => {
  await serve(t);
  const launcher = launch(t);
  const id = launcher.start("subscriptions/listen", { _meta: META, notifications: { toolsListChanged: true } });
  const acknowledged = await launcher.notification("subscriptions/acknowledged");
  assert.deepEqual(acknowledged.params, { notifications: { toolsListChanged: true }, _meta: { [SUBSCRIPTION]: id } });
  const list = () => launcher.request("tools/list", { _meta: META });
  const changed = async () => (await launcher.notification("tools/list_changed")).params._meta[SUBSCRIPTION];
  await list();
  await site.stop();
  await site.serve();
  assert.equal(await changed(), id);
  await site.owner("clients", "add", "agent", "--tools", "mail,advanced");
  assert.equal(await changed(), id);

  launcher.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
  await list();
  await site.owner("clients", "add", "agent", "--tools", "mail");
  await list();
  assert.deepEqual(launcher.received, []);
});

test("it exits when its input ends, and the request that it leaves goes on waiting", async (t) => {
  await serve(t);
  const launcher = await openSession(t);
  launcher.start("tools/call", letter("Left behind"));
  const id = await site.waiting();
  launcher.child.stdin.end();
  assert.deepEqual(await once(launcher.child, "exit"), [0, null]);
  // rmcp ends a lost connection's requests after five seconds, with the signal that it uses for a cancellation.
  await sleep(5500);
  assert.equal(await site.waiting(), id);
  await site.owner("approvals", "deny", id);
});

test("a bad line gets an error, and the next line is served", async (t) => {
  await serve(t);
  const launcher = await openSession(t);
  for (const [line, code] of [["{not json", -32700], ["[]", -32600], ["x".repeat(33 << 20), -32600]]) {
    launcher.output.write(`\n${line}\n`);
    assert.equal((await launcher.answer(null)).error.code, code);
  }
  const large = await launcher.request("tools/call", { ...LIST, arguments: { mailbox: "x".repeat(4 << 20) } });
  assert.match(large.error.message, /larger than 4 MiB/);
  assert.equal((await launcher.request("initialize", {})).error.code, -32602);
  const future = { _meta: { ...META, "io.modelcontextprotocol/protocolVersion": "2099-01-01" } };
  assert.equal((await launcher.request("server/discover", future)).error.code, -32022);
  launcher.output.write(`\ufeff${JSON.stringify({ jsonrpc: "2.0", id: "é", method: "tools/call", params: LIST })}\r\n`);
  assert.equal(content((await launcher.answer("é")).result).total, 1);
});
