// Measures how soon the approval window paints, and what the app holds once it is idle.
// A release build cannot be driven, so this watches the X server's own pixels. It takes four minutes.

import { once } from "node:events";
import { openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Site, letter, until } from "../mcp/support.mjs";
import { APP, TITLE } from "./app.mjs";
import { Screen, family } from "./screen.mjs";

const [STARTS, FOLLOWING, IDLE_SECONDS] = [7, 20, 190];
const [WIDTH, HEIGHT] = [1280, 800];

/** Whether the Send button is on the screen: nothing else in the window's lower right corner is blue. */
function watchSendButton(screen) {
  const file = openSync(join(screen.folder, "Xvfb_screen0"));
  const header = Buffer.alloc(80);
  readSync(file, header, 0, header.length, 0);
  // An XWD file: its header, its colour map, and then four bytes for each pixel.
  const start = header.readUInt32BE(0) + 12 * header.readUInt32BE(76);
  const pixel = Buffer.alloc(4);
  const isBlue = (y) => {
    readSync(file, pixel, 0, 4, start + 4 * (y * WIDTH + WIDTH / 2 + 250));
    return pixel[0] - pixel[2] > 50;
  };
  return () => [290, 310, 330, 350].some((below) => isBlue(HEIGHT / 2 + below));
}

/** Milliseconds from an agent's call until its request can be seen. The request is then refused. */
async function paint(agent, screen, isPainted, subject) {
  const began = performance.now();
  const answer = agent.callTool(letter(subject));
  while (!isPainted()) {
    if (performance.now() - began > 20_000) throw new Error("The window was never painted.");
    await sleep(2);
  }
  const took = performance.now() - began;
  await sleep(1000);
  await site.owner("approvals", "deny", await site.waiting());
  await answer;
  await until(async () => !(await screen.window(TITLE.approval)));
  await sleep(500);
  return took;
}

/** A process's megabytes: those that no file backs, and its share of all that it maps. */
function memory({ pid, name }) {
  const megabytes = (key) => Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(`${key}: +(\\d+)`)[1]) / 1024;
  return { name, own: megabytes("Pss_Anon") + megabytes("Pss_Shmem"), pss: megabytes("Pss") };
}

function reportTimes(what, times) {
  const sorted = times.map(Math.round).sort((one, other) => one - other);
  console.log(`${what}: median ${sorted[sorted.length >> 1]} ms, ${sorted[0]} to ${sorted.at(-1)} ms in ${sorted.length} runs`);
}

function reportMemory(when, pid) {
  const processes = family(pid).map(memory);
  const sum = (key) => processes.reduce((total, one) => total + one[key], 0).toFixed(0);
  console.log(`${when}: ${sum("own")} MB private, ${sum("pss")} MB PSS, in ${processes.map(({ name }) => name).join(", ")}`);
}

const site = await Site.create();
const screen = await Screen.start(site.folder, { KEY: site.env.KEY, PASSWORD: site.env.PASSWORD }, { width: WIDTH, height: HEIGHT });
try {
  const isPainted = watchSendButton(screen);
  const [first, following] = [[], []];
  let app, agent;
  for (let start = 0; start < STARTS; start++) {
    if (app?.kill()) await once(app, "exit");
    app = screen.spawn(APP, ["--background", "--home", site.home]);
    await until(() => app.output.includes("Serving"));
    agent = await site.connect();
    // An agent reads before it writes, and the host checks the programs at the first call.
    await agent.callTool({ name: "messages_list", arguments: { mailbox: "INBOX" } });
    await sleep(2000);
    if (start === 0) reportMemory("Before any window", app.pid);
    first.push(await paint(agent, screen, isPainted, `First ${start}`));
  }
  while (following.length < FOLLOWING) following.push(await paint(agent, screen, isPainted, `Following ${following.length}`));
  reportTimes("First window", first);
  reportTimes("Following windows", following);
  reportMemory("Window just hidden", app.pid);
  await sleep(IDLE_SECONDS * 1000);
  reportMemory(`${IDLE_SECONDS} s later`, app.pid);
} finally {
  await screen.close();
  await site.close();
}
