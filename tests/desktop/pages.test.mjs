// Each page of the main window, in the real app, checked by what an agent or the command line then sees.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { PASSPHRASE, Site, content, letter, until } from "../mcp/support.mjs";
import { App, KEY, TITLE } from "./app.mjs";
import { Screen } from "./screen.mjs";
import { typePassphrase } from "./wizard.mjs";

let site, screen, app, agent;

before(async () => {
  site = await Site.create();
  screen = await Screen.of(site);
  app = await App.start(screen, ["--background", "--home", site.home]);
  agent = await site.connect();
  await app.choose(/^Open Drawbridge/);
  await app.turnTo("main");
});

after(async () => {
  await app?.quit();
  await screen?.close();
  await site?.close();
});

const call = async (name, args) => content(await agent.callTool({ name, arguments: args }));
const inbox = () => call("messages_list", { mailbox: "INBOX" });
const json = async (...command) => JSON.parse(await site.owner(...command, "--json"));
const policyFile = () => join(site.home, "policy.toml");
const verdict = (action, wanted) => until(async () => (await app.texts(`[aria-label="${action}"] [aria-pressed=true]`))[0] === wanted);

test("Overview counts the mail and the calls, and pauses", async () => {
  await inbox();
  await app.shows("1 message");
  await app.shows("Reads 1");
  await app.click("Pause");
  await app.shows("Agents are paused");
  assert.equal((await inbox()).error, "paused");
  await app.click("Resume");
  await app.shows("Agents can reach your mail");
});

test("Requests answers one that the owner has put away", async () => {
  const answer = call("mail_send", letter("Put away").arguments);
  await until(() => screen.window(TITLE.approval));
  await screen.closeWindow(TITLE.approval);
  await app.click("Review");
  await app.shows("Put away");
  await app.click("Refuse");
  assert.equal((await answer).status, "denied");
  await app.shows("Nothing is waiting");
});

test("Activity finds a change, shows its mail, and undoes it", async () => {
  await call("messages_archive", { ids: [(await inbox()).messages[0].id] });
  await app.click("Activity");
  await app.shows("List mail");
  const finds = async (text, rows) => {
    await app.fill("Search by tool, agent or recipient", text);
    await until(async () => [...new Set(await app.texts("main li :is(b, [data-tone])"))].join() === rows);
  };
  await finds("list mail", "List mail,Done,Refused");
  // It is the name of a field in every row.
  await finds("verdict", "");
  await app.shows("Nothing matches");
  await finds("ARCHIVE main", "Archive mail,Done");
  await app.click("Archive mail");
  await app.shows("Lunch on Friday");
  await app.click("Undo");
  await app.shows("It was undone.");
  assert.equal((await inbox()).total, 1);
  await app.click("Verify Record");
  await app.shows("The record is intact");
});

test("Permissions changes nothing by being opened, and changes the preset when asked", async () => {
  const before = await readFile(policyFile(), "utf8");
  await app.click("Permissions");
  await verdict("Send", "Ask");
  assert.equal(await readFile(policyFile(), "utf8"), before);
  await app.select("Preset", "Autonomous");
  await app.click("Cancel");
  await until(() => app.evaluate(() => document.querySelector("[aria-label=Preset]").selectedOptions[0].text === "Assistant"));
  await app.select("Preset", "Custom");
  await until(async () => /^preset = "custom"/m.test(await readFile(policyFile(), "utf8")));
});

test("Permissions tightens at once, and widens only with proof", async () => {
  await app.click("Deny", "Read");
  await verdict("Read", "Deny");
  assert.equal((await inbox()).error, "denied");
  await app.click("Why? Read");
  await app.shows("You set this for everyone.");
  await app.click("Allow", "Read");
  await app.click("Cancel");
  assert.equal((await inbox()).error, "denied");
  await app.click("Allow", "Read");
  await app.prove();
  assert.equal((await inbox()).total, 1);
});

test("every limit and setting has words of its own", async () => {
  await app.shows("Hidden senders");
  assert.ok(!(await app.texts("h2")).includes("More"));
});

test("a limit is checked as it is typed, and a refusal links to it", async () => {
  await app.fill("Recipients of one message", `several${KEY.enter}`);
  await app.shows("Write a whole number");
  await app.fill("Recipients of one message", `1${KEY.enter}`);
  await until(async () => /^recipients_per_message = 1$/m.test(await readFile(policyFile(), "utf8")));
  const refusal = await call("mail_send", { ...letter("Two").arguments, cc: ["ben@example.com"] });
  assert.equal(refusal.error, "limit_exceeded", refusal.message);
  await app.click("Activity");
  await app.shows("Archive mail");
  await app.select("Outcome", "Refused");
  await until(async () => new Set(await app.texts("main li [data-tone]")).size === 1);
  await app.click("Send mail");
  await app.click("Change This Setting");
  await until(async () => (await app.texts(".marked"))[0]?.startsWith("Recipients of one message"));
});

test("an override applies to one agent, and a grant counts down until it is ended", async () => {
  await app.click("Add Override…");
  await app.select("Agent", "agent");
  await app.click("Add");
  await app.click("Deny", "Read");
  await verdict("Read", "Deny");
  assert.equal((await inbox()).error, "denied");

  await app.click("Allow for a While…");
  await app.select("Action", "Read");
  await app.click("Allow");
  await app.prove();
  await until(async () => /^14:\d\d$/.test((await app.texts("main [role=timer]"))[0]));
  assert.equal((await inbox()).total, 1);
  await app.click("End Now");
  await verdict("Read", "Deny");

  await app.select("Applies to", "Every agent");
  await verdict("Read", "Allow");
  await app.select("Applies to", "agent");
  await app.click("Remove Override");
  await app.prove();
  assert.equal((await inbox()).total, 1);
});

test("an edit of the file that widens is shown, and waits", async () => {
  await writeFile(policyFile(), (await readFile(policyFile(), "utf8")).replace("recipients_per_message = 1", "recipients_per_message = 7"));
  await app.shows("The policy file was edited");
  await app.click("Accept Changes");
  await app.prove();
  await until(async () => !(await app.texts("main"))[0].includes("The policy file was edited"));
});

test("Agents pairs with a token that is shown once, and revokes", async () => {
  await app.click("Agents");
  await app.click("Pair an Agent…");
  await app.type("Name", "script");
  await app.click("Advanced");
  await app.click("Make a token for HTTP");
  await app.click("Pair");
  await app.prove();
  await app.shows("Copy this token now");
  assert.ok((await app.texts("dialog pre"))[0].length >= 32);
  await app.click("Copy");
  await app.shows("Copied");
  await app.click("Close");
  const script = async () => (await json("clients", "list")).find(({ id }) => id === "script");
  assert.deepEqual([(await script()).tools, (await script()).http_token], [["mail", "advanced"], true]);
  await app.click("Manage script");
  await app.click("Revoke");
  await app.shows("Revoked");
  assert.equal((await script()).revoked, true);
});

test("Automation shows an agent's rule, and deletes it", async () => {
  await site.owner("clients", "add", "agent", "--tools", "mail,automation");
  await site.owner("policy", "set", "automate", "allow");
  assert.equal((await call("rules_create", { name: "Lunches", query: "subject:lunch", starred: true })).status, "done");
  await app.click("Automation");
  await app.shows("subject:lunch");
  await app.click("Delete");
  await until(async () => (await app.texts("dialog[open]")).length === 1);
  await app.click((await app.texts("dialog [type=submit]"))[0]);
  await until(async () => !JSON.stringify(await call("rules_list", {})).includes("Lunches"));
});

test("Accounts syncs, and adds an address", async () => {
  await app.click("Accounts");
  await until(async () => (await json("accounts"))[0].progress.complete);
  await app.click("Sync Now");
  await app.shows("Up to date with Bridge.");
  await app.type("Your addresses", `, Second@example.com${KEY.enter}`);
  await app.prove();
  assert.ok((await json("accounts", "addresses")).some(({ id }) => id === "second@example.com"));
});

test("Storage asks before it keeps less, and erases the record", async () => {
  await app.click("Storage");
  await app.click("Headers only");
  await app.click("Cancel");
  assert.equal((await json("accounts"))[0].account.storage, "index");
  await app.click("Headers only");
  await app.click("Erase");
  await until(async () => (await json("accounts"))[0].account.storage === "metadata");
  await app.click("Erase…");
  await app.select("Which records", "All of them");
  await app.click("Erase");
  await app.prove();
  await app.shows("records were erased");
  assert.deepEqual(await json("activity", "--client", "agent"), []);
});

test("Check-up examines the account, and diagnostics can be copied", async () => {
  await app.click("Check-up");
  await app.shows("Fine");
  await app.click("Show…");
  await until(async () => (await app.texts("dialog pre")).some((text) => JSON.parse(text)));
  await app.click("Close");
});

test("Settings changes the passphrase, and a lock hides every page until that is given", async () => {
  await app.click("Settings");
  await app.click("Change…");
  await typePassphrase(app, "quite another one");
  await app.type("The same again", KEY.enter);
  await app.prove();
  await app.shows("The passphrase is saved.");
  await app.click("Lock");
  await app.shows("Drawbridge is locked");
  assert.deepEqual(await app.texts("nav"), []);
  await app.type("Passphrase", PASSPHRASE + KEY.enter);
  await until(async () => (await app.texts("[aria-invalid=true]")).length === 1);
  await app.type("Passphrase", `quite another one${KEY.enter}`);
  await app.shows("Start locked");
});
