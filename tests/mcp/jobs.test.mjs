// Eight everyday jobs, one after another, as an agent does them: each call uses only what earlier answers gave.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import PostalMime from "postal-mime";

import { mailIn } from "../desktop/mailbox.mjs";
import { ALIAS, OWNER, ZONE, writeMailbox } from "./mailbox.mjs";
import { Site, content, until } from "./support.mjs";

let scratch, facts, site, client;

before(async () => {
  scratch = await realpath(await mkdtemp(join(tmpdir(), "drawbridge-jobs-")));
  facts = writeMailbox(join(scratch, "mail"), 7);
  site = await Site.create({ mail: join(scratch, "mail"), env: { TZ: ZONE } });
  await site.serve();
  client = await site.connect();
});
after(async () => {
  await site.close();
  await rm(scratch, { recursive: true });
});

/** An agent that counts its calls, the owner's approvals, and the bytes of arguments and results. */
class Agent {
  calls = 0;
  approvals = 0;
  bytes = 0;

  async #answer(name, args, isError) {
    const result = await client.callTool({ name, arguments: args });
    const { text } = result.content[0];
    assert.equal(result.isError, isError, text);
    this.calls++;
    this.bytes += Buffer.byteLength(JSON.stringify(args) + text);
    return content(result);
  }

  call(name, args = {}) {
    return this.#answer(name, args, false);
  }

  async refused(name, args) {
    return (await this.#answer(name, args, true)).message;
  }

  /** A call that the owner approves while it waits. */
  async approved(name, args, ...options) {
    const approve = async () => site.owner("approvals", "approve", await site.waiting(), ...options);
    const [result] = await Promise.all([this.call(name, args), approve()]);
    this.approvals++;
    assert.equal(result.status, "done", JSON.stringify(result));
    return result;
  }

  async search(query) {
    const { messages, cursor } = await this.call("messages_search", { query });
    assert.equal(cursor, undefined);
    return messages;
  }
}

function job(name, budget, work) {
  test(name, async (t) => {
    const agent = new Agent();
    await work(agent);
    t.diagnostic(`${name}: ${JSON.stringify(agent)}`);
    for (const [cost, most] of Object.entries(budget)) assert.ok(agent[cost] <= most, `${agent[cost]} ${cost}`);
  });
}

const each = (items, field) => items.map((item) => item[field]);
const sameSet = (actual, expected) => assert.deepEqual(actual.toSorted(), expected.toSorted());

/** The mails in Sent whose subject ends so. Their copies get there a moment after they have left. */
async function sent(subject, count = 1) {
  const found = await until(async () => {
    const mails = (await mailIn(site.bridge, "Sent")).filter((mail) => mail.subject.endsWith(subject));
    return mails.length >= count && mails;
  });
  assert.equal(found.length, count);
  return found;
}

/** Runs, as the owner, the command that a refusal names. */
function follow(refusal, placeholder, value) {
  const words = refusal.match(/`drawbridge (.+?)`/)[1].split(" ");
  return site.owner(...words.map((word) => (word === placeholder ? value : word)));
}

job("morning triage", { calls: 3, approvals: 0, bytes: 16_000 }, async (agent) => {
  const { people, lists, cursor } = await agent.call("messages_digest");
  const asking = people.filter(({ needs_reply, snippet }) => needs_reply && snippet.includes("Can you"));
  const { messages } = await agent.call("messages_get", { ids: each(asking, "id") });
  await agent.call("messages_set_flags", { ids: each(lists, "id"), read: true });

  const unread = facts.all.filter(({ box, seen }) => box === "INBOX" && !seen);
  assert.deepEqual([people.length + lists.length, lists.length, cursor], [unread.length, 30, undefined]);
  sameSet(each(messages, "subject"), each(facts.urgent, "subject"));
  assert.ok(messages.some(({ body }) => body === facts.urgent[1].text));
  assert.ok(each(people, "snippet").includes(facts.urgent[0].text), "a reply's snippet leaves out its quote");
  const left = await new Agent().call("messages_search", { query: "in:inbox is:unread", limit: 100 });
  sameSet(each(left.messages, "id"), each(people, "id"));
});

job("total March's PDF invoices", { calls: 3, approvals: 0, bytes: 5000 }, async (agent) => {
  const { time_zone: timeZone } = await agent.call("accounts_list");
  const start = (month) => {
    const day = `${facts.invoices.year}-${month}-01`;
    const offset = new Date(day).toLocaleString("en", { timeZone, timeZoneName: "longOffset" }).slice(-6);
    return `${day}T00:00${offset}`;
  };
  const found = await agent.search(`invoice filename:pdf -from:me after:${start("03")} before:${start("04")}`);
  const { attachments } = await agent.call("attachments_get", { ids: each(found, "id") });

  const read = attachments
    .map(({ text }) => text.match(/^Invoice (\S+)$.*^Total EUR (\d+)\.(\d\d)$/ms))
    .filter(Boolean);
  const cents = new Map(read.map(([, number, whole, part]) => [number, Number(whole + part)]));
  assert.equal(
    [...cents.values()].reduce((sum, amount) => sum + amount),
    facts.invoices.cents,
  );
});

job("reply from an alias that has never sent", { calls: 3, approvals: 1, bytes: 1200 }, async (agent) => {
  const [{ id }] = await agent.search("bicycle");
  const reply = { id, body: "Yes, it is." };
  await follow(await agent.refused("mail_reply", reply), "ADDRESS", ALIAS);
  await agent.approved("mail_reply", reply);

  const [mail] = await sent(facts.toAlias.subject);
  assert.deepEqual([mail.from.address, each(mail.to, "address")], [ALIAS, ["bea@kunz.example.org"]]);
  assert.ok(mail.text.startsWith(reply.body) && mail.references.includes(facts.toAlias.id));
  assert.doesNotMatch(JSON.stringify(mail), new RegExp(`${OWNER}|Robin`));
});

job("clear out 2,000 newsletters", { calls: 3, approvals: 2, bytes: 9000 }, async (agent) => {
  const { groups } = await agent.call("stats_get", { query: "in:inbox", by: "list" });
  await agent.approved("mail_unsubscribe", { ids: each(groups, "newest") });
  const lists = groups.map(({ list }) => `list:${list}`).join(" OR ");
  await agent.approved("messages_trash", { query: `in:inbox -is:starred (${lists})` });

  const exits = new Set(facts.newsletters.map(({ fields }) => fields["List-Unsubscribe"].match(/:(.+)\?/)[1]));
  const farewells = await sent("stop", exits.size);
  sameSet(
    each(
      farewells.flatMap(({ to }) => to),
      "address",
    ),
    [...exits],
  );
  const cleared = new Set(facts.newsletters);
  for (const name of ["INBOX", "Folders/Recipes"]) {
    const kept = facts.all.filter((message) => message.box === name && !cleared.has(message));
    sameSet(each(await mailIn(site.bridge, name), "messageId"), each(kept, "id"));
  }
  const trash = await new Agent().call("stats_get", { query: "in:trash is:list" });
  assert.equal(trash.total, 2000);
});

job("find who has not answered", { calls: 1, approvals: 0, bytes: 1200 }, async (agent) => {
  const waiting = await agent.search("is:awaiting-reply older_than:3d newer_than:60d");
  sameSet(each(waiting, "to").flat(), each(facts.unanswered, "to"));
});

job("answer an invitation", { calls: 2, approvals: 1, bytes: 800 }, async (agent) => {
  const [{ id, subject }] = await agent.search("filename:ics");
  await agent.approved("mail_reply", { id, invitation: "accept" });

  const [mail] = await sent(subject);
  assert.deepEqual(each(mail.to, "address"), [facts.invitation.organizer]);
  const lines = Buffer.from(mail.attachments[0].content)
    .toString()
    .replace(/\r?\n /g, "")
    .split(/\r?\n/);
  for (const line of ["METHOD:REPLY", `UID:${facts.invitation.uid}`, "SEQUENCE:2"])
    assert.ok(lines.includes(line), line);
  assert.match(lines.filter((line) => line.startsWith("ATTENDEE")).join(), new RegExp(`^[^,]*=ACCEPTED.*:${OWNER}$`));
});

job("forward with files", { calls: 2, approvals: 1, bytes: 800 }, async (agent) => {
  const [{ id, subject }] = await agent.search("kitchen has:attachment");
  await agent.approved("mail_forward", { id, to: ["ann@berg.example.org"], body: "What do you think?" });

  const [mail] = await sent(subject);
  assert.deepEqual([mail.from.address, each(mail.to, "address")], [OWNER, ["ann@berg.example.org"]]);
  assert.ok(mail.text.startsWith("What do you think?") && mail.text.includes(facts.kitchen.text));
  assert.deepEqual(
    mail.attachments.map((file) => [file.filename, Buffer.from(file.content)]),
    facts.kitchen.files.map((file) => [file.name, file.content]),
  );
});

job("export a folder", { calls: 1, approvals: 1, bytes: 1600 }, async (agent) => {
  assert.match(client.getInstructions(), /Exporting.*transfer tools/);
  const off = await new Agent().refused("exports_messages", { query: "in:Harbour" });
  await follow(off, "SETS", "mail,transfer");
  const folder = join(scratch, "picked");
  await mkdir(folder);
  await agent.approved("exports_messages", { query: "in:Harbour" }, "--folder", folder);

  const parse = async (name) => PostalMime.parse(await readFile(join(folder, name)));
  const saved = await Promise.all((await readdir(folder)).map(parse));
  sameSet(each(saved, "messageId"), each(facts.project, "id"));
  assert.equal(saved.flatMap(({ attachments }) => attachments).length, 12);
});

test("an export that names its own path is led to an allowed folder, and .mbox means one file", async () => {
  const [agent, folder] = [new Agent(), join(scratch, "allowed")];
  await mkdir(folder);
  await site.owner("clients", "add", "agent", "--tools", "mail,transfer");
  const astray = { query: "in:Harbour", path: join(scratch, "Harbour.mbox") };
  await follow(await agent.refused("exports_messages", astray), "FOLDER", folder);
  assert.ok((await agent.refused("exports_messages", astray)).includes(folder));

  await agent.approved("exports_messages", { ...astray, path: join(folder, "Harbour.mbox") });
  await agent.approved("exports_messages", { query: "in:Receipts", path: folder, format: "mbox" });
  const count = async (name) => (await readFile(join(folder, name), "latin1")).match(/^From /gm).length;
  assert.deepEqual([await count("Harbour.mbox"), await count("mail.mbox")], [facts.project.length, 1]);
});

test("a workbook is read as rows, with its dates and the results of its formulas", async () => {
  const agent = new Agent();
  const { attachments } = await agent.call("attachments_get", {
    ids: each(await agent.search("filename:xlsx in:inbox"), "id"),
  });
  const rows = ["[Sheet Budget]", "Item\tDue\tCost", "Tiles\t2026-05-04\t1840.5", "Labour\t\t3200", "Total\t\t5040.5"];
  assert.equal(attachments.find(({ name }) => name === "budget.xlsx").text, rows.join("\n"));
});

test("a model's usual slips are understood, or answered with what to do", async () => {
  const agent = new Agent();
  const blanks = { cursor: "", account: "", sort: "" };
  const [{ id }] = (await agent.call("messages_search", { query: "subject:Contract", ...blanks })).messages;
  assert.equal((await agent.call("messages_get", { id })).messages[0].subject, "Contract");
  const cc = ["ann@berg.example.org", "Maya@lindqvist.example.org"];
  const [mail] = (await agent.call("mail_reply", { id, body: "Signed.", cc, dry_run: true })).mails;
  assert.deepEqual([mail.to.length, mail.cc], [1, [cc[0]]]);

  for (const [name, args, advice] of [
    ["messages_archive", { mailbox: "INBOX" }, "into query"],
    ["messages_archive", { id, ids: [id] }, "only ids"],
    ["labels_apply", { id, remove: "UNREAD" }, "messages_set_flags"],
    ["labels_apply", { id, remove: "INBOX" }, "messages_archive"],
    ["labels_apply", { id, add: "Urgent" }, "Labels/"],
    ["mail_forward", { id, to: cc, attachments: join(scratch, "a.pdf") }, "--attachment-dirs"],
  ]) {
    assert.match(await agent.refused(name, args), new RegExp(advice));
  }
  await assert.rejects(client.callTool({ name: "messages_export" }), /nearest: exports_messages\./);
  await assert.rejects(client.callTool({ name: "send_email" }), /nearest: mail_send\./);
});
