// Measures how soon the approval window paints, and what the app holds once it is idle.
// It takes four minutes.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { Site, letter } from "../mcp/support.mjs";
import { background } from "./app.mjs";
import { findApproval, median, refuse, showsRequest, time } from "./pixels.mjs";
import { Screen, family } from "./screen.mjs";

const [STARTS, FOLLOWING, IDLE_SECONDS] = [7, 20, 190];

/** Milliseconds from an agent's call until its request can be seen. The request is then refused. */
async function paint(agent, pane, subject) {
  let answer;
  const took = await time(() => (answer = agent.callTool(letter(subject))), () => showsRequest(pane));
  await sleep(1000);
  await refuse(screen, site, answer);
  await sleep(500);
  return took;
}

/** A process's megabytes: those that no file backs, and its share of all that it maps. */
function memory({ pid, name }) {
  const megabytes = (key) => Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(`${key}: +(\\d+)`)[1]) / 1024;
  return { name, own: megabytes("Pss_Anon") + megabytes("Pss_Shmem"), pss: megabytes("Pss") };
}

function reportTimes(what, times) {
  const [least, most] = [Math.min(...times), Math.max(...times)].map(Math.round);
  console.log(`${what}: median ${median(times)} ms, ${least} to ${most} ms in ${times.length} runs`);
}

function reportMemory(when, pid) {
  const processes = family(pid).map(memory);
  const sum = (key) => processes.reduce((total, one) => total + one[key], 0).toFixed(0);
  console.log(`${when}: ${sum("own")} MB private, ${sum("pss")} MB PSS, in ${processes.map(({ name }) => name).join(", ")}`);
}

const site = await Site.create();
const screen = await Screen.of(site);
try {
  const [first, following] = [[], []];
  let app = await background(screen, site.home);
  let agent = await site.connect();
  const pane = await findApproval(screen, site, agent);
  for (let start = 0; start < STARTS; start++) {
    if (app.kill()) await once(app, "exit");
    app = await background(screen, site.home);
    agent = await site.connect();
    // An agent reads before it writes, and the host checks the programs at the first call.
    await agent.callTool({ name: "messages_list", arguments: { mailbox: "INBOX" } });
    await sleep(2000);
    if (start === 0) reportMemory("Before any window", app.pid);
    first.push(await paint(agent, pane, `First ${start}`));
  }
  while (following.length < FOLLOWING) following.push(await paint(agent, pane, `Following ${following.length}`));
  reportTimes("First window", first);
  reportTimes("Following windows", following);
  reportMemory("Window just hidden", app.pid);
  await sleep(IDLE_SECONDS * 1000);
  reportMemory(`${IDLE_SECONDS} s later`, app.pid);
} finally {
  await screen.close();
  await site.close();
}
