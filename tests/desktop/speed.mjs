// Times each page and each of the owner's actions in the real app, in each storage depth, with a long record.
//
//   DRAWBRIDGE=target/release/drawbridge node tests/desktop/speed.mjs CORPUS [--ready DIR] [--calls N] [--pictures DIR]
//
// CORPUS is a folder from tests/bench/corpus.py. --ready saves indexing it: it names a stopped data folder that holds the
// full index, which is copied. Its simulator must still run, its secrets be in KEY, PASSWORD and PASSPHRASE, and its
// preset be Assistant and its passphrase that of the tests. --pictures keeps a picture of each step's result.

import { cp, mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { Site } from "../mcp/support.mjs";
import { APP, TITLE, background } from "./app.mjs";
import { Pane, findApproval, median, stillness, time } from "./pixels.mjs";
import { Screen } from "./screen.mjs";
import { Tour } from "./tour.mjs";

const DEPTHS = ["index", "metadata", "live"];
const ROUNDS = 3;
const MOST_CHANGED = 10_000;

const { values: options, positionals: [corpus] } = parseArgs({
  allowPositionals: true,
  options: { ready: { type: "string" }, calls: { type: "string", default: "30000" }, pictures: { type: "string" } },
});

async function copyOf(ready) {
  const folder = await mkdtemp(join(tmpdir(), "drawbridge-"));
  const site = Object.assign(new Site(), { folder, home: join(folder, "home"), env: { ...process.env } });
  await cp(ready, site.home, { recursive: true, filter: (path) => !path.endsWith(".sock") });
  await site.owner("clients", "add", "agent");
  return site;
}

/** Makes the record that `Tour.activity` expects, by real calls. */
async function fillRecord(site, agent) {
  await site.owner("clients", "add", "rare");
  await (await site.connect(new StdioClientTransport(site.launcher("rare")))).callTool({ name: "accounts_list" });
  const repeat = async (times, name, args) => {
    for (let done = 0; done < times; done += 10) await Promise.all(Array.from({ length: 10 }, () => agent.callTool({ name, arguments: args })));
  };
  await repeat(options.calls - 1600, "messages_list", { limit: 20 });
  await repeat(600, "messages_list", { mailbox: "Nowhere" });
  await repeat(1000, "messages_list", { limit: 20 });
}

/** A call that labels the corpus's oldest messages, as many as one request may change. */
async function largeChange(agent) {
  const { messages } = JSON.parse(await readFile(join(corpus, "truth.json")));
  const end = new Date(1000 * (messages[MOST_CHANGED]?.time ?? messages.at(-1).time + 1));
  await agent.callTool({ name: "mailboxes_create", arguments: { name: "Labels/Timed" } });
  console.log(`${messages.length} messages, ${options.calls} calls on record, a large change of ${Math.min(messages.length, MOST_CHANGED)}.`);
  return { name: "labels_apply", arguments: { query: `before:${end.toISOString()}`, add: ["Labels/Timed"] } };
}

const figures = new Map();
let depth = DEPTHS[0];

async function timed(name, act, isDone) {
  const picture = async () => options.pictures && screen.run("import", "-window", "root", join(options.pictures, `${depth} ${name}.png`));
  const took = await time(act, isDone).catch(async (error) => {
    await picture();
    throw new Error(`${name}, in ${depth}`, { cause: error });
  });
  // What is left of one step must not count towards the next.
  await stillness(screen, 100);
  if (!name) return;
  if (!figures.has(name)) figures.set(name, {});
  if ((figures.get(name)[depth] ??= []).push(took) === 1) await picture();
}

if (options.pictures) await mkdir(options.pictures, { recursive: true });
const site = await (options.ready ? copyOf(options.ready) : Site.create({ mail: corpus }));
await mkdir(join(site.folder, ".config/gtk-3.0"), { recursive: true });
await writeFile(join(site.folder, ".config/gtk-3.0/settings.ini"), "[Settings]\ngtk-enable-animations=false\ngtk-cursor-blink=false\n");
const screen = await Screen.of(site);
try {
  await background(screen, site.home);
  await site.owner("sync", "--wait");
  const agent = await site.connect();
  await fillRecord(site, agent);
  const change = await largeChange(agent);
  const approval = await findApproval(screen, site, agent);
  await screen.run(APP, "--home", site.home);
  const tour = new Tour({ screen, main: await Pane.find(screen, TITLE.main), approval, agent, timed });
  await timed(null, () => {}, () => tour.shows("Overview"));
  await screen.activate(TITLE.main);
  for (depth of DEPTHS) {
    if (depth !== DEPTHS[0]) await tour.keepLess(DEPTHS.indexOf(depth));
    for (let round = 0; round < ROUNDS; round++) {
      await tour.pages();
      await tour.pauseAndLock();
    }
    await tour.send(depth);
    await tour.asking(() => tour.bulk(change));
    await tour.activity();
    await tour.sync();
  }
  await tour.eraseRecords();
} finally {
  console.log(`\n| Median, in ms | ${DEPTHS.join(" | ")} |\n|---|${"--:|".repeat(DEPTHS.length)}`);
  for (const [name, times] of figures) console.log(`| ${name} | ${DEPTHS.map((one) => (times[one] ? median(times[one]) : "")).join(" | ")} |`);
  await screen.close();
  await site.close();
}
