// Takes the pictures for the docs, from the real app on the demo: `node screenshots.mjs FOLDER`.

import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { run, until } from "../mcp/support.mjs";
import { App } from "./app.mjs";
import { answerMaya } from "./lisbon.mjs";
import { Screen } from "./screen.mjs";

const [pictures] = process.argv.slice(2);
await mkdir(pictures, { recursive: true });

for (const theme of ["light", "dark"]) {
  const folder = await mkdtemp(join(tmpdir(), "drawbridge-"));
  const home = join(folder, "demo");
  const gtk = join(folder, ".config/gtk-3.0");
  await mkdir(gtk, { recursive: true });
  await writeFile(join(gtk, "settings.ini"), `[Settings]\ngtk-font-name=Inter 10\ngtk-application-prefer-dark-theme=${theme === "dark"}\n`);
  const screen = await Screen.start(folder, process.env, { width: 2048, height: 1536 });
  try {
    const app = await App.start(screen, ["--demo", "--home", home], { GDK_SCALE: "2" });
    const { outcome } = await answerMaya(home);
    await until(async () => (await app.texts("footer .primary[aria-disabled=false]")).length === 1);
    // The button fades in.
    await sleep(400);
    const picture = join(folder, "window.png");
    await screen.run("import", "-window", await screen.window("Drawbridge"), picture);
    await run("convert", [picture, "-bordercolor", "#8b93a1", "-border", "1", "-strip", join(pictures, `approval-${theme}.png`)]);
    await app.click("Refuse");
    await outcome;
    await app.quit();
  } finally {
    await screen.close();
    await rm(folder, { recursive: true });
  }
}
