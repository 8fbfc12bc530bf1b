// The same page in Chromium: against `drawbridge ui`, and on requests of every kind.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PASSPHRASE, Site, content, letter, until } from "../mcp/support.mjs";
import { launch, stage } from "./browser.mjs";
import { mailIn } from "./mailbox.mjs";
import { deletion, drafts, lists } from "./requests.mjs";

let browser;

before(async () => (browser = await launch()));
after(() => browser.close());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("the review page asks for the passphrase to list, and again to approve", async (t) => {
  const site = await Site.create();
  t.after(() => site.close());
  await site.serve();
  let printed = "";
  site.spawn("ui", "--listen", "127.0.0.1:0", "--passphrase-ref", "env:PASSPHRASE").stdout.on("data", (data) => (printed += data));
  const [url] = await until(() => printed.match(/http:\S+#\w+/));

  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  const passphrase = page.getByLabel("Passphrase");
  await page.goto(url.replace(/#.*/, "?old#token"));
  await page.getByText("token is missing or old").waitFor();

  await page.goto(url);
  await passphrase.fill("not the passphrase");
  await press(page, "Show Requests");
  await page.locator("[aria-invalid=true]").waitFor();
  await passphrase.fill(PASSPHRASE);
  await passphrase.press("Enter");
  await page.getByText("Nothing is waiting").waitFor();

  const answer = (await site.connect()).callTool(letter("From the browser"));
  await page.getByText("From the browser").waitFor();
  await press(page, "Send");
  await page.getByText("Enter your passphrase first.").waitFor();
  await passphrase.fill(PASSPHRASE);
  await press(page, "Send");
  assert.equal(content(await answer).status, "done");
  await page.getByText("Nothing is waiting").waitFor();
  const sent = await until(() => mailIn(site, "Sent").then((mails) => mails.length > 0 && mails));
  assert.deepEqual(sent.map(({ subject }) => subject), ["From the browser"]);
  assert.deepEqual(faults, []);
});

test("every warning and file is shown, and a cleared tick box is left out", async () => {
  const { page, answers } = await stage(browser, [drafts]);
  const text = await page.getByRole("article", { name: "Message 1 of 2" }).innerText();
  for (const expected of ["never written", "Looks like example.com", "who is ann@example.com", "only inside mail", "invoiceU+202Efdp.exe"]) {
    assert.ok(text.includes(expected), expected);
  }
  await page.getByRole("checkbox", { name: "Message 1 of 2" }).uncheck();
  await press(page, "Send");
  await page.getByText("Nothing is waiting").waitFor();
  assert.deepEqual(answers[0].consent, { digest: drafts.digest, skip: [0], edits: [], keep_as_draft: false, grant_minutes: null });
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
