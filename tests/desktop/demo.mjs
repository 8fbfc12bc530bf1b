// What `cargo xtask demo` runs: `node demo.mjs window|terminal DATA_FOLDER`.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { DRAWBRIDGE, firstLine, run, until } from "../mcp/support.mjs";
import { APP } from "./app.mjs";
import { answerSam, connect } from "./agent.mjs";

const [mode, home] = process.argv.slice(2);
const [program, ...command] = mode === "window" ? [APP] : [DRAWBRIDGE, "serve"];
const drawbridge = async (...args) => (await run(DRAWBRIDGE, [...args, "--home", home])).stdout;

async function askInTerminal() {
  const { id } = await until(async () => JSON.parse(await drawbridge("approvals", "list", "--json"))[0]);
  process.stdout.write(`\n${await drawbridge("approvals", "show", id)}\nSend it? [y/N] `);
  for await (const line of createInterface({ input: process.stdin })) {
    const answer = /^\s*y(es)?\s*$/i.test(line) ? ["approve", "--yes"] : ["deny"];
    // It may have been answered from elsewhere meanwhile.
    return drawbridge("approvals", ...answer, id).catch(({ stderr }) => process.stderr.write(stderr));
  }
  console.log(`\n\nThere is no keyboard to ask. To send it, run:\n  "${DRAWBRIDGE}" approvals approve ${id} --home "${home}"`);
}

async function perform() {
  await firstLine(host.stdout);
  console.log("\nDrawbridge is running on a simulated mailbox. No mail leaves this machine.");
  console.log("To let your own agent use it, add this to the configuration of your MCP client:\n");
  console.log(await drawbridge("clients", "config", "generic", "--client", "demo"));

  console.log("An agent is at work:");
  const agent = await connect({ command: DRAWBRIDGE, args: ["mcp", "--client", "demo", "--home", home] });
  const { outcome } = await answerSam(agent, (step) => console.log(`  ${step}`));
  const told = outcome.then((result) => console.log(`\nThe agent was told: ${JSON.stringify(result)}`));
  if (mode === "window") console.log("\nAnswer in the Drawbridge window.");
  await Promise.all([told, mode === "terminal" && Promise.race([told, askInTerminal()])]);
  await agent.close();
  console.log("The demo keeps running. Ctrl-C stops it.");
}

const host = spawn(program, [...command, "--demo", "--home", home], { stdio: ["ignore", "pipe", "inherit"] });
let failed = false;
host.on("exit", (code) => process.exit(failed ? 1 : (code ?? 0)));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => host.kill());

perform().catch((error) => {
  // Stopping the host ends the agent's call too, which is no fault.
  if (host.killed) return;
  console.error(error.message);
  failed = true;
  host.kill();
});
