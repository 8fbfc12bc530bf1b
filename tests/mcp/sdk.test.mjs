// What an agent sees, through the official TypeScript SDK and the launcher.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

import { Site, content, letter, until } from "./support.mjs";

let site, client;

before(async () => {
  site = await Site.create();
  await site.serve();
  client = await site.connect();
});
after(() => site.close());

const call = async (name, args) => content(await client.callTool({ name, arguments: args }));

test("every tool has all four annotations and no output schema", async () => {
  const { tools } = await client.listTools();
  assert.ok(tools.some((tool) => tool.name === "messages_search"));
  for (const tool of tools) {
    const hints = ["destructiveHint", "idempotentHint", "openWorldHint", "readOnlyHint"];
    assert.deepEqual(Object.keys(tool.annotations).sort(), hints, tool.name);
    assert.equal(tool.outputSchema, undefined, tool.name);
  }
  assert.ok(client.getInstructions().length > 0 && client.getInstructions().length < 2048);
});

test("mail is found and read, and a picture comes as an image", async () => {
  const [found] = (await call("messages_search", { query: "café" })).messages;
  const [message] = (await call("messages_get", { ids: [found.id] })).messages;
  assert.match(message.body, /café by the harbour/);
  const result = await client.callTool({ name: "attachments_get", arguments: { ids: [message.attachments[0].id] } });
  assert.deepEqual(result.content.map((block) => block.type), ["text", "image"]);
  assert.equal(result.content[1].mimeType, "image/png");
  assert.equal(Buffer.from(result.content[1].data, "base64").toString("latin1", 1, 4), "PNG");
});

test("bad arguments are an error result, and an unknown tool is a protocol error", async () => {
  const result = await client.callTool({ name: "messages_search", arguments: { query: "colour:red" } });
  assert.equal(result.isError, true);
  assert.equal(content(result).error, "invalid_query");
  await assert.rejects(client.callTool({ name: "approve" }), { code: -32602 });
});

test("resources and prompts are listed and read", async () => {
  for (const { uri } of (await client.listResources()).resources) {
    const [read] = (await client.readResource({ uri })).contents;
    assert.equal(typeof JSON.parse(read.text), "object", uri);
  }
  const { resourceTemplates } = await client.listResourceTemplates();
  assert.ok(resourceTemplates.length > 0 && resourceTemplates.every(({ uriTemplate }) => uriTemplate.includes("{")));
  await assert.rejects(client.readResource({ uri: "proton://nothing" }), { code: -32002 });
  const [{ name }] = (await client.listPrompts()).prompts;
  assert.ok((await client.getPrompt({ name })).messages[0].content.text);
  await assert.rejects(client.getPrompt({ name: "nothing" }), { code: -32602 });
});

test("a held call reports progress, holds up no other, and answers when the owner does", async () => {
  let progress = 0;
  const held = client.callTool(letter("Held"), undefined, { onprogress: () => progress++ });
  const id = await site.waiting();
  await until(() => progress > 0);
  assert.equal((await call("messages_list", { mailbox: "INBOX" })).total, 1);
  await site.owner("approvals", "approve", id);
  assert.equal(content(await held).status, "done");
});

test("cancelling a call withdraws its request", async () => {
  const cancel = new AbortController();
  const held = assert.rejects(client.callTool(letter("Cancelled"), undefined, { signal: cancel.signal }));
  const operation = await site.waiting();
  cancel.abort();
  await held;
  await until(async () => (await site.approvals()).length === 0);
  assert.equal((await call("operations_status", { operation })).status, "cancelled");
});

test("a client hears of a change to its own tools, and no other client does", async () => {
  await site.owner("clients", "add", "other");
  const other = await site.connect(new StdioClientTransport(site.launcher("other")));
  const before = (await other.listTools()).tools;
  const heard = [];
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => heard.push("agent"));
  other.setNotificationHandler(ToolListChangedNotificationSchema, () => heard.push("other"));
  await site.owner("clients", "add", "agent", "--tools", "mail,advanced");
  await until(() => heard.length > 0);
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === "accounts_sync"));
  assert.deepEqual((await other.listTools()).tools, before);
  assert.deepEqual(heard, ["agent"]);
});
