// Who holds the data folder, and what its sockets take.

import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { INITIALIZE, Lines, Site, letter, until } from "./support.mjs";

const unix = { skip: process.platform === "win32" && "Windows has named pipes" };

let site;

before(async () => (site = await Site.create()));
after(() => site.close());

const call = async (tool, args) => JSON.parse(await site.command("call", tool, JSON.stringify(args), "--client", "agent"));

/** Waits until some command holds the data folder. */
const hosted = () =>
  until(() => {
    const socket = net.connect(join(site.home, "agent.sock"));
    return once(socket, "connect").then(() => socket.destroy(), () => false);
  });

function knock(t, door, hello) {
  const socket = net.connect(join(site.home, door));
  t.after(() => socket.destroy());
  const lines = new Lines(socket, socket);
  lines.send(hello);
  return lines;
}

test("commands that start together with no host all succeed", async () => {
  const answers = await Promise.all(Array.from({ length: 8 }, () => call("messages_list", { mailbox: "INBOX" })));
  assert.deepEqual(answers.map((answer) => answer.total), Array(8).fill(1));
});

test("with no host, a waiting call is approved from another terminal", unix, async () => {
  const held = call("mail_send", letter("No host").arguments);
  await hosted();
  await site.owner("approvals", "approve", await site.waiting());
  assert.equal((await held).status, "done");
});

test("a waiting call holds up no host that starts", unix, async () => {
  const held = call("mail_send", letter("Handed over").arguments);
  await hosted();
  const operation = await site.waiting();
  await site.serve();
  const answer = await held;
  assert.deepEqual([answer.operation, answer.status], [operation, "approval_pending"]);
  assert.equal(await site.waiting(), operation);
});

test("a second host says that one is running", unix, async () => {
  await assert.rejects(site.command("serve"), ({ stderr }) => /already running/.test(stderr));
});

test("a launcher of another version is told what to do", unix, async (t) => {
  for (const [version, advice] of [[0, /older.*update it/], [2, /newer.*start it again/]]) {
    assert.match((await knock(t, "agent.sock", { version, purpose: "unheard of" }).take()).Err.message, advice);
  }
});

test("the agent socket takes no owner's call", unix, async (t) => {
  const overview = { request: { call: "overview" } };
  const ask = async (door, purpose) => {
    const lines = knock(t, door, { version: 1, purpose });
    const welcome = await lines.take();
    if (welcome.Err) return welcome;
    lines.send(overview);
    return lines.take();
  };
  assert.equal((await ask("owner.sock", "terminal")).Ok.configured, true);
  assert.equal((await ask("owner.sock", "window")).Err.error, "invalid_arguments");
  for (const purpose of ["terminal", "take_over", { call: { client: "agent" } }]) {
    assert.equal((await ask("agent.sock", purpose)).Err.error, "invalid_arguments");
  }
  const mcp = knock(t, "agent.sock", { version: 1, purpose: { mcp: { client: "agent" } } });
  await mcp.request("initialize", INITIALIZE);
  assert.equal((await mcp.request("owner", overview)).error.code, -32601);
});
