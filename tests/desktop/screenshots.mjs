// Pictures of every page and kind of request in both themes, from the real app: `node screenshots.mjs ALL DOCS`.
// All go into the first folder, and those that the docs show into the second too.

import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { DRAWBRIDGE, PASSPHRASE, run, until } from "../mcp/support.mjs";
import { App, KEY, TITLE } from "./app.mjs";
import { Bridge } from "./bridge.mjs";
import { answerSam, connect } from "./agent.mjs";
import { deliver } from "./mailbox.mjs";
import { Screen } from "./screen.mjs";
import { typeLogin, typePassphrase } from "./wizard.mjs";

const [all, docs] = process.argv.slice(2);
const IN_DOCS = {
  "approval-light": "approval",
  "approval-dark": "approval-dark",
  "wizard-preset-light": "wizard",
  "overview-light": "overview",
  "permissions-dark": "permissions",
  "activity-light": "activity",
};

const inInter = (family) => `<alias binding="strong"><family>${family}</family><prefer><family>Inter</family></prefer></alias>`;

async function wizard({ app, bridge, shoot }) {
  const page = async (name, text, verb) => {
    await shoot(`wizard-${name}`, text);
    if (verb) await app.click(verb);
  };
  await page("looking", "Install Proton Mail Bridge");
  await bridge.start();
  await page("found", "Bridge is running", "Continue");
  await page("certificate", "SHA-256", "Trust This Certificate");
  await typeLogin(app, bridge.login, "personal");
  await page("login", "Sign in to Bridge", "Sign In");
  await page("preset", "What may agents do?", "Continue");
  await typePassphrase(app);
  await page("proof", "Prove that it is you", "Continue");
  await page("storage", "Full index", "Save");
  await app.click("Connect Cursor");
  await app.click("Close");
  await page("agents", "Connected", "Continue");
  await page("finish", "Waiting for an agent", "Finish");
  await until(async () => (await app.texts("[data-tone=good]")).includes("Ready"));
}

async function requests({ app, bridge, shoot, launcher, home }) {
  const agent = await connect(launcher("my-agent"));
  const answer = async (name, asked, verb = "Refuse") => {
    await app.turnTo("approval");
    await until(async () => (await app.inView()) && (await app.texts("footer :is(.primary, .danger)[aria-disabled=false]")).length > 0);
    await shoot(name, "Asked by");
    if (verb !== "Refuse" && (await app.texts("[type=password]")).length > 0) await app.type("Passphrase", PASSPHRASE);
    await app.click(verb === "Refuse" ? verb : (await app.texts("footer .primary"))[0]);
    await asked;
    await until(async () => !(await app.inView()));
  };
  const ask = (name, tool, args, verb) => answer(`approval-${name}`, agent.call(tool, args).catch(() => {}), verb);

  await ask("pair", "accounts_list", {}, "approve");
  await answer("approval", (await answerSam(agent)).outcome, "approve");
  const find = async (query) => (await agent.call("messages_search", { query })).messages.map(({ id }) => id);
  const [invoice] = await find("subject:invoice has:attachment");
  await ask("forward", "mail_forward", { id: invoice, to: ["priya@examp1e.com"], body: "מצורפת החשבונית, תודה רבה!" });
  await ask("delete", "messages_expunge", { query: "in:trash" });
  await ask("unsubscribe", "mail_unsubscribe", { query: "label:Newsletters" });
  const code = ["From: Nimbus Hosting <security@nimbus.example.com>", `To: ${bridge.login.username}`, `Date: ${new Date().toUTCString()}`];
  await deliver(bridge.login, [...code, "Subject: Your verification code", "", "Your verification code is 482913."].join("\r\n"));
  await ask("reveal", "messages_get", { ids: await until(() => find("verification").then((ids) => ids.length > 0 && ids)), reveal: true });
  await run(DRAWBRIDGE, ["clients", "add", "my-agent", "--tools", "mail,transfer,automation", "--home", home, "--passphrase-ref", "env:PASSPHRASE"], {
    env: { ...app.screen.env, PASSPHRASE },
  });
  await ask("export", "exports_messages", { query: "label:Bills", format: "mbox" });
  await ask("rule", "rules_create", { name: "Receipts", query: "from:nimbus.example.com", move_to: "Folders/Receipts" }, "approve");
  const file = join(home, "policy.toml");
  const policy = await readFile(file, "utf8");
  await answer("approval-widen", writeFile(file, policy.replace('preset = "assistant"', 'preset = "autonomous"')));
  await writeFile(file, policy);
  await agent.call("messages_archive", { query: "label:Newsletters in:inbox" });
  await agent.close();
}

async function pages({ app, shoot, launcher }) {
  await app.turnTo("main");
  const landmarks = {
    Overview: "of 100",
    Requests: "Nothing is waiting",
    Agents: "my-agent",
    Automation: "Receipts",
    Permissions: "Why?",
    Accounts: "Your addresses",
    Storage: "Erase old records",
    Settings: "Start locked",
    "Check-up": "Fine",
    Activity: "Archive mail",
  };
  for (const [name, landmark] of Object.entries(landmarks)) {
    await app.click(name);
    await shoot(name.toLowerCase(), landmark);
  }
  await app.click("Archive mail");
  await shoot("activity-details", "Undo");
  await app.click("Close");
  await app.click("Permissions");
  await app.shows("Hidden senders");
  await app.evaluate(() => document.querySelector("[role=region]").scrollBy(0, 680));
  await shoot("limits", "Hidden senders");
  await app.click("Allow", "Send");
  await shoot("proof", "Confirm that it is you");
  await app.type("Passphrase", KEY.escape);
  await app.click("Lock");
  await shoot("locked", "Drawbridge is locked");
  const agent = await connect(launcher("my-agent"));
  await agent.call("messages_list", { mailbox: "INBOX" }).catch(() => {});
  await app.turnTo("approval");
  await shoot("approval-unlock", "Asked by");
  await agent.close();
}

await mkdir(all, { recursive: true });
for (const theme of ["light", "dark"]) {
  const folder = await mkdtemp(join(tmpdir(), "demo-"));
  const home = join(folder, "data");
  const files = {
    ".config/gtk-3.0/settings.ini": `[Settings]\ngtk-font-name=Inter 10\ngtk-application-prefer-dark-theme=${theme === "dark"}\n`,
    ".config/fontconfig/fonts.conf": `<fontconfig>${["system-ui", "sans-serif"].map(inInter).join("")}</fontconfig>`,
    ".cursor/mcp.json": "{}",
    ".codex/config.toml": "",
  };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  // The window names the program behind a client, which would otherwise be this script's Node.
  await copyFile("/bin/sh", join(folder, "my-agent"));
  const launcher = (client) => ({ command: join(folder, "my-agent"), args: ["-c", '"$@"; exit', "-", DRAWBRIDGE, "mcp", "--client", client, "--home", home] });

  const screen = await Screen.start(folder, {}, { width: 2200, height: 1600 });
  const bridge = await Bridge.reserve(screen);
  let app;
  try {
    await screen.startKeyring();
    app = await App.start(screen, ["--home", home, ...bridge.flags], { GDK_SCALE: "2" });
    await app.turnTo("main");
    const shoot = async (name, text) => {
      await app.shows(text);
      // Buttons and bars take a moment to come to rest.
      await sleep(400);
      await screen.run("import", "-window", await screen.window(TITLE[app.window]), join(all, `${name}-${theme}.png`));
    };
    for (const tour of [wizard, requests, pages]) await tour({ app, bridge, shoot, launcher, home });
  } finally {
    await app?.quit();
    bridge.close();
    await screen.close();
    await rm(folder, { recursive: true });
  }
}

await mkdir(docs, { recursive: true });
for (const [taken, name] of Object.entries(IN_DOCS)) {
  await run("convert", [join(all, `${taken}.png`), "-bordercolor", "#8b93a1", "-border", "1", "-strip", join(docs, `${name}.png`)]);
}
