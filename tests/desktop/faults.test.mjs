// The app on a desktop that lets it down.

import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Site, content, letter, until } from "../mcp/support.mjs";
import { TITLE, background } from "./app.mjs";
import { mailIn } from "./mailbox.mjs";
import { Screen, family } from "./screen.mjs";

let site, screen, app, agent;

before(async () => {
  site = await Site.create();
  screen = await Screen.of(site);
  const libraries = join(site.folder, "libraries");
  await mkdir(libraries);
  for (const name of ["libayatana-appindicator3.so", "libappindicator3.so"]) {
    for (const file of [name, `${name}.1`]) await writeFile(join(libraries, file), "");
  }
  app = await background(screen, site.home, { LD_LIBRARY_PATH: libraries });
});

after(async () => {
  await screen?.close();
  await site?.close();
});

test("without the tray's library the app says so, and a request still brings up the window", async () => {
  await until(() => app.output.includes("runs without a tray icon"));
  agent = await site.connect();
  const answer = agent.callTool(letter("No tray"));
  await until(() => screen.window(TITLE.approval));
  await site.owner("approvals", "deny", await site.waiting());
  assert.equal(content(await answer).status, "denied");
});

test("with a dead web view a request waits unsent, and the terminal can answer it", async () => {
  const view = await until(() => family(app.pid).find(({ name }) => name.startsWith("WebKitWebProces")));
  process.kill(view.pid, "SIGKILL");
  const answer = agent.callTool(letter("Unseen"));
  const id = await site.waiting();
  assert.deepEqual(await mailIn(site.bridge, "Sent"), []);
  await site.owner("approvals", "approve", id, "--yes");
  assert.equal(content(await answer).status, "done");
});
