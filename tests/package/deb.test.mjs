// The .deb, installed on this machine and used by a new user. It starts as root; the tests run in order.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, globSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { APP, App } from "../desktop/app.mjs";
import { Bridge } from "../desktop/bridge.mjs";
import { answerSam, connect } from "../desktop/agent.mjs";
import { mailIn } from "../desktop/mailbox.mjs";
import { Screen } from "../desktop/screen.mjs";
import { signIn, typePassphrase } from "../desktop/wizard.mjs";
import { DRAWBRIDGE, INITIALIZE, Lines, PASSPHRASE, content, until } from "../mcp/support.mjs";

const USER = "drawbridge-test";
const HOME = `/home/${USER}`;
const DATA = join(HOME, ".local/share/drawbridge");
const INSTALL = 'apt-get install --yes --reinstall --no-install-recommends "$DEB"';
const [DEB] = globSync(join(process.env.DRAWBRIDGE_BUNDLES, "deb/*.deb"));

assert.equal(process.getuid(), 0, "This test installs a package and adds a user; run it as root, on a machine for testing.");
assert.ok(!existsSync(DRAWBRIDGE) && !existsSync(HOME), `This test would remove ${DRAWBRIDGE} and ${HOME}, and one is in use.`);

/** A shell that stays root once this process has become the user. */
const root = spawn("sh", { cwd: "/", env: { ...process.env, DEB }, stdio: ["pipe", "pipe", "inherit"] });
const statuses = createInterface(root.stdout)[Symbol.asyncIterator]();
async function asRoot(line) {
  root.stdin.write(`${line} </dev/null >&2; echo $?\n`);
  assert.equal((await statuses.next()).value, "0", line);
}

let screen, bridge, app, agent, launcher;
const inbox = async (client) => (await client.call("messages_list", { mailbox: "INBOX" })).total;

/** The package's polkit actions make the system's prompt the first choice, and this desktop has no polkit. */
async function approve() {
  await app.click("Use passphrase");
  await app.type("Passphrase", PASSPHRASE);
  await app.click("Send");
}

before(async () => {
  await asRoot(`useradd --create-home --user-group ${USER}`);
  await asRoot(INSTALL);
  process.chdir(HOME);
  process.setgroups([]);
  process.setgid(USER);
  process.setuid(USER);
  process.env.HOME = HOME;

  await mkdir(".cursor");
  screen = await Screen.start(HOME);
  await screen.startKeyring();
  bridge = await Bridge.reserve(screen);
  await bridge.start();
});

after(async () => {
  await agent?.close();
  await app?.quit();
  bridge?.close();
  await screen?.close();
  // This process is still the user's, hence --force.
  root.stdin.end(`{ dpkg --purge drawbridge; userdel --force --remove ${USER}; } >&2\n`);
  await statuses.next();
});

test("it holds what a desktop and a shell look for, and its launcher needs no WebKit", async () => {
  const files = (await screen.run("dpkg", "--listfiles", "drawbridge")).split("\n");
  const ends = ["/Drawbridge.desktop", "/drawbridge-app.png", ".metainfo.xml", "/actions/app.drawbridge.policy", "/man1/drawbridge.1.gz"];
  for (const end of [...ends, "/system/drawbridge.service", "/user/drawbridge.service", "/completions/drawbridge", "/THIRD-PARTY.txt"]) {
    assert.ok(files.some((file) => file.endsWith(end)), end);
  }
  assert.doesNotMatch(await screen.run("ldd", DRAWBRIDGE), /webkit|gtk/);
});

test("the wizard leads to an approved send", async () => {
  app = await App.start(screen, bridge.flags);
  await app.turnTo("main");
  await app.shows("Bridge is running");
  await signIn(app, bridge.login);
  await app.shows("What may agents do?");
  await app.click("Continue");
  await typePassphrase(app);
  await app.click("Continue");
  await app.click("Save");
  await app.click("Connect Cursor");
  await app.shows("Connected");
  await app.click("Continue");

  const entry = JSON.parse(await readFile(".cursor/mcp.json")).mcpServers.drawbridge;
  assert.deepEqual(entry, { command: DRAWBRIDGE, args: ["mcp", "--client", "cursor"] });
  // With this PATH it cannot reach this machine's own systemd.
  launcher = { ...entry, env: { PATH: join(HOME, "bin") } };
  agent = await connect(launcher);
  await agent.call("accounts_list", {});
  await app.click("Finish");
  await until(async () => (await app.texts("[data-tone=good]")).includes("Ready"));

  const { outcome } = await answerSam(agent);
  await app.turnTo("approval");
  await approve();
  assert.equal((await outcome).status, "done");
  await until(async () => (await mailIn(bridge.login, "Sent")).some(({ subject }) => /^Re: .*boiler/i.test(subject)));
});

test("installing it over the running app keeps the agent's connection and a waiting request", async () => {
  const total = await inbox(agent);
  const outcome = agent.call("mail_send", { to: ["ann@example.com"], subject: "Upgrade", body: "Yes." });
  await app.shows("Upgrade");
  await asRoot(INSTALL);
  await approve();
  assert.equal((await outcome).status, "done");

  await app.quit();
  app = await App.start(screen, bridge.flags);
  assert.equal(await until(() => inbox(agent).catch(() => false)), total);
  await app.quit();
});

test("with no host, a call has the system start the app, and a list does not", async (t) => {
  // There is no systemd here, so a stand-in notes what it is asked, and this test does that.
  const asked = join(HOME, "asked");
  await mkdir("bin");
  await writeFile("bin/systemd-run", `#!/bin/sh\nprintf '%s\\n' "$@" >${asked}.new && /bin/mv ${asked}.new ${asked}\n`, { mode: 0o755 });
  const child = screen.spawn(launcher.command, launcher.args, launcher.env);
  t.after(() => child.kill());
  const client = new Lines(child.stdout, child.stdin);
  await client.request("initialize", INITIALIZE);
  assert.ok((await client.request("tools/list")).result.tools.length > 0);
  assert.equal(existsSync(asked), false);

  const answer = client.request("tools/call", { name: "messages_list", arguments: { mailbox: "INBOX" } });
  await until(() => existsSync(asked));
  const words = (await readFile(asked, "utf8")).trim().split("\n");
  const [program, ...args] = words.slice(words.indexOf("--") + 1);
  assert.deepEqual([words[0], program, ...args], ["--user", APP, "--background", "--home", DATA]);
  const started = screen.spawn(program, args);
  assert.ok(content((await answer).result).total > 0);
  started.kill();
  await until(() => started.exitCode !== null);
});

test("as an AppImage, it keeps a launcher and a link to itself in the data folder", async () => {
  const started = screen.spawn(APP, ["--background"], { APPDIR: "/usr", APPIMAGE: join(HOME, "My Apps/Drawbridge.AppImage") });
  await until(() => started.output.includes("Serving") && existsSync(join(DATA, "bin/drawbridge")));
  const client = await connect({ ...launcher, command: join(DATA, "bin/drawbridge") });
  assert.ok((await inbox(client)) > 0);
  assert.equal(await screen.run("readlink", join(DATA, "bin/drawbridge-app")), join(HOME, "My Apps/Drawbridge.AppImage"));
  await client.close();
  started.kill();
  await until(() => started.exitCode !== null);
});

test("removing it leaves the data", async () => {
  await asRoot("dpkg --purge drawbridge");
  assert.deepEqual([DRAWBRIDGE, APP].filter(existsSync), []);
  assert.ok(["journal.db", "policy.toml", "key.json"].every((name) => existsSync(join(DATA, name))));
});
