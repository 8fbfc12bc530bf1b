// The same pages in Chromium: against `drawbridge ui`, and on requests of every kind.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PASSPHRASE, Site, content, letter, until } from "../mcp/support.mjs";
import { OVERVIEW, flaws, launch, pretend, stage } from "./browser.mjs";
import { mailIn } from "./mailbox.mjs";
import { deletion, drafts, lists } from "./requests.mjs";

let browser;

before(async () => (browser = await launch()));
after(() => browser.close());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("`drawbridge ui` asks for the passphrase to read and again to approve, and every page is accessible", async (t) => {
  const site = await Site.create();
  t.after(() => site.close());
  await site.serve();
  // The pages look for MCP clients in the home folder.
  site.env = { HOME: site.folder, PASSPHRASE, DBUS_SYSTEM_BUS_ADDRESS: site.env.DBUS_SYSTEM_BUS_ADDRESS };
  let printed = "";
  site.spawn("ui", "--listen", "127.0.0.1:0", "--passphrase-ref", "env:PASSPHRASE").stdout.on("data", (data) => (printed += data));
  const [url] = await until(() => printed.match(/http:\S+#\w+/));

  const page = await browser.newPage({ viewport: { width: 940, height: 680 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  const passphrase = page.getByLabel("Passphrase");
  await page.goto(url.replace(/#.*/, "?old#token"));
  await page.getByText("token is missing or old").waitFor();

  await page.goto(url);
  await passphrase.fill("not the passphrase");
  await press(page, "Continue");
  await page.locator("[aria-invalid=true]").waitFor();
  await passphrase.fill(PASSPHRASE);
  await passphrase.press("Enter");
  await press(page, "Requests");
  await page.getByText("Nothing is waiting").waitFor();

  const answer = (await site.connect()).callTool(letter("From the browser"));
  await page.getByText("From the browser").waitFor();
  await press(page, "Send");
  await page.getByText("Enter your passphrase first.").waitFor();
  await passphrase.fill(PASSPHRASE);
  await press(page, "Send");
  assert.equal(content(await answer).status, "done");
  await page.getByText("Nothing is waiting").waitFor();
  const sent = await until(() => mailIn(site.bridge, "Sent").then((mails) => mails.length > 0 && mails));
  assert.deepEqual(sent.map(({ subject }) => subject), ["From the browser"]);

  const landmarks = {
    Overview: "of 100",
    Activity: "Send mail",
    Agents: "No app was found",
    Automation: "Nothing is scheduled",
    Permissions: "Hidden senders",
    Accounts: "Your addresses",
    Storage: "Days that a change can be undone",
    Settings: "Start locked",
    "Check-up": "Fine",
  };
  for (const [name, landmark] of Object.entries(landmarks)) {
    await press(page, name);
    await page.getByText(landmark).first().waitFor();
    assert.deepEqual(await flaws(page), [], name);
  }
  assert.deepEqual(faults, []);
});

test("every warning and file is shown, and a cleared tick box is left out", async () => {
  const { page, answers } = await stage(browser, [drafts]);
  const text = await page.getByRole("article", { name: "Message 1 of 2" }).innerText();
  for (const expected of ["never written", "Looks like example.com", "who is ann@example.com", "only inside mail", "invoiceU+202Efdp.exe"]) {
    assert.ok(text.includes(expected), expected);
  }
  assert.deepEqual(await flaws(page), []);
  await page.getByRole("checkbox", { name: "Message 1 of 2" }).uncheck();
  await press(page, "Send");
  await page.getByText("Nothing is waiting").waitFor();
  assert.deepEqual(answers[0].consent, { digest: drafts.digest, skip: [0], edits: [], keep_as_draft: false, grant_minutes: null, folder: null });
});

test("all of 10,000 messages can be reached, though few exist at once, and a grant goes with the answer", async () => {
  const { page, answers } = await stage(browser, [deletion]);
  const list = page.getByRole("region", { name: "10,000 messages" });
  await list.press("End");
  await list.getByText("Issue 10000").waitFor();
  assert.ok((await list.getByRole("listitem").count()) < 50);
  await page.getByLabel("for 15 minutes").check();
  await press(page, deletion.verb);
  await page.getByText("Nothing is waiting").waitFor();
  assert.equal(answers[0].consent.grant_minutes, 15);
});

test("the folder that the owner enters for an export goes with the answer", async () => {
  const { page, answers } = await stage(browser, [{ ...deletion, verb: "Export", irreversible: false, folder: "" }]);
  await page.getByLabel("Save in").fill("/home/ann/Mail");
  await press(page, "Export");
  await page.getByText("Nothing is waiting").waitFor();
  assert.equal(answers[0].consent.folder, "/home/ann/Mail");
});

test("lists name their hosts, and with none ticked there is nothing to approve", async () => {
  const { page } = await stage(browser, [lists]);
  await page.getByRole("button", { name: "Unsubscribe", disabled: false }).waitFor();
  await page.getByLabel("Contacts click.brief.example").uncheck();
  await page.getByLabel("Writes to leave@garden.example").uncheck();
  assert.ok(await page.getByRole("button", { name: "Unsubscribe" }).isDisabled());
});

test("an unknown delivery stays in view until it has been read", async () => {
  const ending = { status: "delivery_unknown", message: "Look in Sent before you send it again." };
  const { page } = await stage(browser, [drafts, lists], { ending });
  await press(page, "Send");
  await page.getByRole("alert").getByText(ending.message).waitFor();
  await press(page, "Close");
  await page.getByRole("heading", { name: lists.summary }).waitFor();
});

test("hidden characters are named, except those that shape an emoji or a word", async () => {
  const cases = [
    ["a\r\nBcc: b", "aU+000D U+000ABcc: b"],
    ["a\u2028b\u2066c\u3164d\u001Be", "aU+2028bU+2066cU+3164dU+001Be"],
    [`a${"\u{E0041}".repeat(500)}`, "aU+E0041 U+E0041 U+E0041 +497"],
    ["❤️\uFE0F a\u200Db", "❤️U+FE0F aU+200Db"],
    ["❤️ 👩🏽‍💻 می‌روم", "❤️ 👩🏽‍💻 می‌روم"],
  ];
  const facts = cases.map(([value]) => ({ label: "Name", value }));
  const { page } = await stage(browser, [{ ...deletion, details: { kind: "change", facts, messages: [] } }]);
  const values = page.locator(".paper dd");
  await values.first().waitFor();
  assert.deepEqual(await values.allTextContents(), cases.map(([, shown]) => shown));
});

test("the action comes first on Windows, and last elsewhere", async () => {
  const order = async (userAgent) => {
    const buttons = (await stage(browser, [drafts], { userAgent })).page.locator("footer .buttons button");
    await buttons.first().waitFor();
    return buttons.allInnerTexts();
  };
  assert.deepEqual(await order("Windows NT 10.0"), ["Send", "Keep as Drafts", "Refuse"]);
  assert.deepEqual(await order("Macintosh"), ["Refuse", "Keep as Drafts", "Send"]);
});

test("the record pages through 100,000 rows, and keeps few of them in the page", async () => {
  const row = (id) => ({ id, time: 1_790_000_000 + id, caller: { client: `agent-${id}` }, tool: "messages_get", status: "done", messages: [] });
  const page = await pretend(browser, ({ call, filter, before }) => {
    if (call === "overview") return OVERVIEW;
    if (call === "usage") return { days: [], accounts: [] };
    if (call === "clients") return [];
    const newest = (before ?? 100_001) - 1;
    // Longer pages than were asked for keep the test short.
    return Array.from({ length: Math.min(newest, filter.limit * 40) }, (_, index) => row(newest - index));
  });
  await press(page, "Activity");
  const list = page.getByRole("region", { name: "Calls" });
  await until(async () => {
    await list.evaluate((view) => (view.scrollTop = view.scrollHeight));
    return list.getByText("agent-1", { exact: true }).isVisible();
  });
  assert.equal(await list.getByRole("listitem").last().getAttribute("aria-setsize"), "100000");
  assert.ok((await list.getByRole("listitem").count()) < 50);
});

test("the wizard looks at Bridge's usual ports, works by keyboard, and is accessible", async () => {
  const endpoint = (port) => ({ host: "127.0.0.1", port, security: "starttls", pin: Array(32).fill("AB").join(":") });
  const asked = [];
  const page = await pretend(browser, (request) => {
    if (request.call === "overview") return { ...OVERVIEW, configured: false, proof: { system: false } };
    asked.push(request);
    if (request.call === "detect") return { imap: endpoint(request.imap_port), smtp: endpoint(request.smtp_port) };
  });
  const inspect = async (text) => {
    await page.getByText(text).waitFor();
    assert.deepEqual(await flaws(page), [], text);
  };
  const onward = () => page.locator("button[type=submit]").press("Space");
  await inspect("Bridge is running");
  assert.deepEqual(asked, [{ call: "detect", host: "127.0.0.1", imap_port: 1143, smtp_port: 1025 }]);
  await onward();
  await inspect("SHA-256 fingerprint");
  await onward();
  await page.getByLabel("Username").waitFor();
  await onward();
  await inspect("Bridge password");
  await page.getByLabel("Username").fill("robin");
  await page.keyboard.press("Tab");
  await page.keyboard.type("secret\n");
  await inspect("What may agents do?");
});
