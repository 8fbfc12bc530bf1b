// The demo's agent: the official SDK's client, which answers Sam's mail through `drawbridge mcp`.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { content } from "../mcp/support.mjs";

const REPLY = `Hi Sam,

Yes, the pressure has held since the new valve went in.
Please close the ticket, and thank the engineer for me.

Robin`;

/** The official SDK's client on a launcher. `call` gives a tool's result, and throws its error. */
export async function connect(launcher) {
  const client = new Client({ name: "demo", version: "1" });
  await client.connect(new StdioClientTransport(launcher));
  const call = async (name, args, options) => {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    if (result.isError) throw new Error(`${name}: ${content(result).message}`);
    return content(result);
  };
  return { call, close: () => client.close() };
}

/** Searches, reads, and asks to reply. `outcome` is the reply's result, however long the owner takes. */
export async function answerSam({ call }, say = () => {}) {
  const { messages } = await call("messages_search", { query: "boiler" });
  say(`messages_search  “boiler” finds ${messages.length}`);
  const { id } = messages.find(({ from }) => from.includes("Sam"));
  const [mail] = (await call("messages_get", { ids: [id] })).messages;
  say(`messages_get     “${mail.subject}”, from ${mail.from}`);
  say("mail_reply       needs your approval");

  const reply = async () => {
    let result = await call("mail_reply", { id, body: REPLY });
    while (["approval_pending", "running"].includes(result.status)) {
      result = await call("operations_resume", { operation: result.operation });
    }
    return result;
  };
  return { outcome: reply() };
}
