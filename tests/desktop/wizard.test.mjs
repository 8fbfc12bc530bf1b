// A new owner's first hour, in the real app with a real Secret Service. The tests share one app, and run in order.

import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { DRAWBRIDGE, PASSPHRASE, until } from "../mcp/support.mjs";
import { APP, App, TITLE } from "./app.mjs";
import { Bridge } from "./bridge.mjs";
import { answerSam, connect } from "./agent.mjs";
import { mailIn } from "./mailbox.mjs";
import { Screen } from "./screen.mjs";
import { signIn, typeLogin, typePassphrase } from "./wizard.mjs";

const CURSOR = '{\n  // Mine.\n  "mcpServers": { "other": { "command": "other" } }\n}\n';
const BROKEN = '{ "context_servers": ';

let folder, home, screen, bridge, app, agent;
const inHome = (path) => join(folder, path);
const read = (path) => readFile(inHome(path), "utf8");

async function start(...flags) {
  app = await App.start(screen, ["--home", home, ...bridge.flags, ...flags]);
}

before(async () => {
  folder = await mkdtemp(join(tmpdir(), "drawbridge-"));
  home = inHome("my data");
  for (const [path, text] of [[".cursor/mcp.json", CURSOR], [".config/zed/settings.json", BROKEN]]) {
    await mkdir(inHome(`${path}/..`), { recursive: true });
    await writeFile(inHome(path), text);
  }
  screen = await Screen.start(folder);
  await Promise.all([screen.startKeyring(), screen.startNotifications()]);
  bridge = await Bridge.reserve(screen);
  await start();
  await app.turnTo("main");
});

after(async () => {
  await agent?.close();
  await app?.quit();
  bridge?.close();
  await screen?.close();
  // A web view that is ending may still write its cache.
  await rm(folder, { recursive: true, maxRetries: 5 });
});

test("someone with no Bridge is offered the demo, in a data folder of its own", async () => {
  await app.shows("Try the Demo");
  // The app may be gone before WebDriver has answered.
  await app.click("Try the Demo").catch(() => {});
  await until(async () => {
    await app.findTray();
    return (await app.menu().catch(() => []))[0] === "Ready";
  });
  assert.ok(existsSync(inHome(".local/share/drawbridge-demo/this-is-a-demo")));
  await app.quit();
  await start();
  await app.turnTo("main");
});

test("the wizard says how to get Bridge, and notices when it appears", async () => {
  await app.shows("Install Proton Mail Bridge");
  assert.ok((await app.menu()).includes("Set Up Drawbridge…"));
  await bridge.start();
  await app.shows("Bridge is running");
  await app.click("Continue");
});

test("it shows the fingerprint, and goes no further with another certificate", async () => {
  const { fingerprint256 } = new X509Certificate(await readFile(bridge.login.certificate));
  await app.shows("SHA-256 fingerprint");
  assert.equal((await app.texts("figure code"))[0].replace(/\s/g, ""), fingerprint256);
  await app.chooseFile(join(import.meta.dirname, "../recordings/certificate.pem"));
  await app.shows("This file holds another certificate");
  assert.deepEqual(await app.texts("[type=submit][aria-disabled=true]"), ["Trust This Certificate"]);
  await app.chooseFile(bridge.login.certificate);
  await app.shows("It matches");
  await app.click("Trust This Certificate");
});

test("a wrong password is shown beside its field, and pasted spaces do no harm", async () => {
  await typeLogin(app, { username: ` ${bridge.login.username} `, password: "my Proton password" });
  await app.click("Sign In");
  await until(async () => /refused/.test((await app.texts("[type=password][aria-invalid=true] + * [role=alert]"))[0]));
  await app.fill("Bridge password", ` ${bridge.login.password} `);
  await app.click("Sign In");
  await app.shows("What may agents do?");
});

test("Back keeps the answers, and nothing is saved before the last of them", async () => {
  await app.click("Keep agents working while the screen is locked");
  await app.click("Continue");
  await typePassphrase(app, PASSPHRASE, "something else");
  await app.click("Continue");
  await app.shows("The two differ.");
  await app.fill("The same again", PASSPHRASE);
  await app.click("Back");
  await app.click("Continue");
  await app.shows("Prove that it is you");
  await app.click("Continue");
  await app.shows("What may be kept on disk?");
  await assert.rejects(screen.run(DRAWBRIDGE, "accounts", "--home", home), /not set up/);
  await app.click("Save");
  await app.shows("Connect your agents");
  assert.match(await read("my data/policy.toml"), /^lock_on_screen_lock = false/m);
});

test("one click connects an app and one undoes it, and a broken file is left alone", async () => {
  await app.click("Connect Cursor");
  await app.click("Disconnect Cursor");
  await app.click("Connect Cursor");
  await app.shows("Connected");
  assert.match(await read(".cursor/mcp.json"), /\/\/ Mine\.[^]*"other"[^]*"drawbridge"/);
  assert.match((await app.texts("[data-tone=warning]"))[0], /settings\.json/);
  assert.equal(await read(".config/zed/settings.json"), BROKEN);
  await app.click("Continue");
});

test("it starts at login, and the check turns green at the agent's first call", async () => {
  await app.click("Start at login");
  await until(() => existsSync(inHome(".config/autostart/Drawbridge.desktop")));
  assert.ok((await read(".config/autostart/Drawbridge.desktop")).includes(`Exec="${APP}" --background --home "${home}"`));

  await app.shows("Waiting for an agent’s first call");
  agent = await connect(JSON.parse((await read(".cursor/mcp.json")).replace("// Mine.", "")).mcpServers.drawbridge);
  await agent.call("accounts_list", {});
  await app.shows("cursor is connected");
  await app.click("Finish");
  await app.shows("Agents can reach your mail");
});

test("the agent's reply is approved, and leaves once", async () => {
  await until(async () => (await app.texts("[data-tone=good]")).includes("Ready"));
  const { outcome } = await answerSam(agent);
  await app.turnTo("approval");
  await app.type("Passphrase", PASSPHRASE);
  await app.click("Send");
  assert.equal((await outcome).status, "done");
  const replies = async () => (await mailIn(bridge.login, "Sent")).filter(({ text }) => text.includes("thank the engineer"));
  await until(async () => (await replies()).length > 0);
  assert.deepEqual((await replies()).map(({ to }) => to[0].name), ["Sam Okafor"]);
});

test("closing the window only hides it, and with no tray a second launch brings it back", async () => {
  await app.turnTo("main");
  await screen.closeWindow(TITLE.main);
  assert.ok((await agent.call("messages_list", { mailbox: "INBOX" })).total > 0);
  await screen.run(APP, "--home", home, "--background");
  assert.equal(await app.inView(), false);
  await screen.run(APP, "--home", home);
  await app.shows("1 of 100");
});

test("a restart, as for an upgrade, keeps the account and the agent's connection", async () => {
  await app.quit();
  await start();
  await app.turnTo("main");
  await app.shows("Agents can reach your mail");
  await until(() => agent.call("messages_list", { mailbox: "INBOX" }).catch(() => false));
});

test("the tray shows that Bridge is gone, and a new certificate is told once and waits for the owner", async () => {
  bridge.stop();
  await app.becomes("Mail is out of reach");
  await app.choose(/^Bridge Is Unreachable/);
  await app.shows("Bridge is unreachable");

  await bridge.start();
  await app.click("Open Accounts");
  await until(async () => (await agent.call("accounts_health", {}).catch(() => {}), screen.notifications.includes("Drawbridge needs you")));
  await app.click("Review Certificate…");
  await app.shows("This is not the certificate that you trusted");
  await app.click("Trust This Certificate");
  await app.prove();
  await app.becomes("Ready");
  assert.equal(screen.notifications.match(/Drawbridge needs you/g).length, 1);
});

test("a new password is tested before it is kept", async () => {
  await app.click("New Password…");
  await app.type("Bridge password", "mistyped");
  await app.click("Save");
  await app.prove();
  await app.shows("refused");
  await app.fill("Bridge password", bridge.login.password);
  await app.click("Save");
  await app.prove();
  await until(async () => (await app.texts("dialog")).length === 0);
});

test("an account is removed, and another added", async () => {
  await app.click("Remove…");
  await app.click("Remove");
  await app.prove();
  await app.shows("There is no account");
  await app.click("Add Account…");
  await signIn(app, bridge.login, "work");
  await app.click("Headers only");
  await app.click("Save");
  await app.prove();
  const [{ id, account }] = await until(async () => JSON.parse(await screen.run(DRAWBRIDGE, "accounts", "--json", "--home", home)));
  assert.deepEqual([id, account.storage], ["work", "metadata"]);
});
