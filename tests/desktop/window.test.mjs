// The real app on the simulator, with the official SDK as the agent. The tests share one app, and run in order.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PASSPHRASE, Site, content, letter, run, until } from "../mcp/support.mjs";
import { APP, App, KEY, TITLE } from "./app.mjs";
import { mailIn } from "./mailbox.mjs";
import { Screen } from "./screen.mjs";

let site, screen, app, agent, editor;

before(async () => {
  site = await Site.create();
  screen = await Screen.of(site);
  await screen.startNotifications();
  editor = screen.spawn("xev", ["-name", "Editor", "-event", "keyboard"]);
  app = await App.start(screen, ["--background", "--home", site.home]);
  agent = await site.connect();
});

after(async () => {
  await app?.quit();
  await screen?.close();
  await site?.close();
});

const call = async (name, args) => content(await agent.callTool({ name, arguments: args }));
const field = async (name) => (await app.texts(`[data-field=${name}]`))[0];
const keys = (...names) => screen.run("xdotool", "key", ...names);
const lines = (text) => text.replaceAll("\r\n", "\n").trim();
const subjects = (mails) => mails.map(({ subject }) => subject);
const putAway = () => until(async () => !(await app.inView()));

/** Asks to send a mail, and waits until the window shows it. `answer` is what the agent hears. */
async function ask(subject, fields = {}, options = {}) {
  const answer = agent.callTool({ name: "mail_send", arguments: { ...letter(subject).arguments, ...fields } }, undefined, options);
  await app.shows(subject);
  return { answer: answer.then(content) };
}

async function approve(verb = "Send") {
  await app.type("Passphrase", PASSPHRASE);
  await app.click(verb);
}

const filed = (mailbox, subject) => until(async () => (await mailIn(site.bridge, mailbox)).find((mail) => mail.subject === subject));

async function keepsTheKeyboard(open) {
  await screen.activate("Editor");
  const result = await open();
  editor.output = "";
  await keys("Escape");
  await until(() => editor.output.includes("Escape"));
  assert.equal(await screen.focusedTitle(), "Editor");
  return result;
}

test("an agent searches, reads and replies, and what is shown is what is delivered", async () => {
  const [{ id }] = (await call("messages_search", { query: "harbour" })).messages;
  assert.match((await call("messages_get", { ids: [id] })).messages[0].body, /café by the harbour/);
  const { answer } = await keepsTheKeyboard(async () => {
    const answer = call("mail_reply", { id, body: "Gladly. Shall we say one o’clock?" });
    await app.shows("Gladly");
    return { answer };
  });

  assert.match((await app.texts(".heading"))[0], /Asked by\s+agent\s+\S*node\S*\s+Account\s+main/);
  assert.match(await field("to"), /^ann@example\.com Ann Lee\s+You have never written to this address$/);
  const shown = { from: await field("from"), subject: await field("subject"), body: await field("body") };
  assert.equal(shown.subject, "Re: Lunch on Friday");
  assert.match(shown.body, /^Gladly\. Shall we say one o’clock\?\n[^]*> Shall we try the café/);

  await app.type("Passphrase", "not the passphrase");
  await app.click("Send");
  await until(async () => (await app.texts("[type=password][aria-invalid=true] + [role=alert]")).length === 1);
  await approve();
  assert.equal((await answer).status, "done");
  await putAway();

  const sent = await filed("Sent", shown.subject);
  assert.equal(sent.from.address, shown.from.split(" ")[0]);
  assert.deepEqual([sent.to, sent.cc, sent.bcc], [[{ name: "Ann Lee", address: "ann@example.com" }], undefined, undefined]);
  assert.equal(lines(sent.text), lines(shown.body));
});

test("a notification says who asks, and holds no mail", async () => {
  // After ten seconds dunst moves it to its history.
  await until(async () => /(displayed|History): [1-9]/.test(await screen.run("dunstctl", "count")));
  assert.match(screen.notifications, /agent needs your approval/);
  assert.doesNotMatch(screen.notifications, /Lunch|Gladly|ann@/);
});

test("the window comes back without taking the keyboard, and a refusal carries its note", async () => {
  const { answer } = await keepsTheKeyboard(() => ask("Refused"));
  await app.click("Add a note");
  await app.type("Note for the agent, sent if you refuse", "Ask Ben first.");
  await app.click("Refuse");
  assert.equal((await answer).status, "denied");
  assert.match(JSON.stringify(await answer), /Ask Ben first\./);
  await putAway();
});

test("Send sleeps for a second, Return never approves, and Escape refuses", async () => {
  await app.evaluate((passphrase) => {
    window.slept = new Promise((resolve) => {
      let shownAt;
      new MutationObserver((_, observer) => {
        const send = document.querySelector("footer .primary");
        if (send && !shownAt) {
          shownAt = performance.now();
          const input = Object.assign(document.querySelector("[type=password]"), { value: passphrase });
          input.dispatchEvent(new Event("input"));
          send.click();
        }
        if (send?.ariaDisabled !== "false") return;
        observer.disconnect();
        resolve(performance.now() - shownAt);
      }).observe(document.body, { subtree: true, childList: true, attributes: true });
    });
  }, PASSPHRASE);
  const { answer } = await ask("Too early");
  assert.ok((await app.evaluate(() => window.slept)) > 990);

  await screen.activate(TITLE.approval);
  for (const selector of ["[type=password]", "footer .primary", "footer .buttons > :nth-child(2)"]) {
    await app.evaluate((one) => {
      document.querySelector(one).focus();
      window.returns = 0;
      window.onkeyup = ({ key }) => (window.returns += key === "Enter");
    }, selector);
    await keys("Return", "KP_Enter");
    await until(() => app.evaluate(() => window.returns === 2));
  }
  await keys("Escape");
  assert.equal((await answer).status, "denied");
  await putAway();
});

test("hostile text stays text, and a long mail leaves the buttons in view", async () => {
  const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script><a href="https://example.com">link</a>`;
  const to = Array.from({ length: 48 }, (_, index) => `person${index}@example.com`);
  const body = `${markup}\nPay \u202Eneb\u200B now\n${"A line.\n".repeat(2000)}${"x".repeat(900)}\nThe end.`;
  const { answer } = await ask("Hostile", { to, cc: ["cc@example.com"], bcc: ["bcc@example.com"], body, format: "text" });

  assert.deepEqual((await field("to")).match(/\S+@\S+/g), to);
  assert.match(await field("cc"), /^cc@example\.com/);
  assert.match(await field("bcc"), /^bcc@example\.com/);
  assert.equal(await field("body"), body.replace("\u202E", "U+202E").replace("\u200B", "U+200B"));
  const page = await app.evaluate(() => ({
    ran: window.ran === 1,
    elements: document.querySelectorAll("article :is(img, script, a)").length,
    sideways: [...document.querySelectorAll("[role=region]")].some((view) => view.scrollWidth > view.clientWidth),
    buttonsInView: [...document.querySelectorAll("footer button")].every((button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height - 1) === button;
    }),
  }));
  assert.deepEqual(page, { ran: false, elements: 0, sideways: false, buttonsInView: true });
  await app.click("Refuse");
  await answer;
});

test("the window can make no other owner call, and cannot leave its page", async () => {
  const invoke = (command) => app.evaluate((name) => window.__TAURI_INTERNALS__.invoke(name).then(() => "allowed", String), command);
  assert.equal(await invoke("overview"), "allowed");
  for (const command of ["owner", "chore", "plugin:event|emit", "plugin:webview|create_webview_window"]) {
    assert.match(await invoke(command), /not allowed/);
  }
  await app.evaluate(() => void (location.href = "main.html"));
  await invoke("overview");
  assert.equal(await app.evaluate(() => location.pathname), "/approval.html");
});

test("requests queue behind the one being read, outlast the window, and are counted in the tray", async () => {
  const withdrawal = new AbortController();
  const first = await ask("First", {}, { signal: withdrawal.signal });
  const second = call("mail_send", letter("Second").arguments);
  await app.shows("1 of 2");
  assert.equal(await field("subject"), "First");
  await app.becomes("2 requests are waiting");

  await screen.closeWindow(TITLE.approval);
  await app.choose(/^agent: /);
  await app.shows("2 of 2");
  assert.equal(await field("subject"), "Second");
  await app.click("Previous request");
  await app.shows("1 of 2");

  withdrawal.abort();
  await assert.rejects(first.answer);
  await app.shows("This is another one.");
  assert.equal(await field("subject"), "Second");
  await app.click("Refuse");
  assert.equal((await second).status, "denied");
  await app.becomes("Ready");
});

test("Keep as Draft saves the mail", async () => {
  const { answer } = await ask("Kept");
  await approve("Keep as Draft");
  assert.match(JSON.stringify(await answer), /draft/i);
  assert.equal(lines((await filed("Drafts", "Kept")).text), "Yes.");
});

test("the tray pauses, resumes and locks, and the window unlocks", async () => {
  const list = () => call("messages_list", { mailbox: "INBOX" });
  await app.choose(/^Pause$/);
  await app.becomes("Paused");
  assert.equal((await list()).error, "paused");
  await app.choose(/^Resume$/);
  await app.becomes("Ready");
  await app.choose(/^Lock$/);
  await app.becomes("Locked");
  await app.choose(/^Unlock/);
  await app.shows("Drawbridge is locked");
  await app.type("Passphrase", PASSPHRASE + KEY.enter);
  await app.becomes("Ready");
  await putAway();
  assert.equal((await list()).total, 1);
});

test("a call while locked brings up the way to unlock", async () => {
  await app.choose(/^Lock$/);
  await app.becomes("Locked");
  assert.equal((await call("messages_list", { mailbox: "INBOX" })).error, "locked");
  await app.shows("Asked by");
  await approve("Unlock");
  await app.becomes("Ready");
  await putAway();
});

test("the owner's edit is what leaves", async () => {
  const { answer } = await ask("Edited");
  await app.click("Edit");
  await app.type("Subject", " by me");
  await app.type("Text", ` And bring the map.${KEY.escape}`);
  await approve();
  assert.equal((await answer).status, "done");
  assert.equal(lines((await filed("Sent", "Edited by me")).text), "Yes. And bring the map.");
});

test("allowing an action for a while needs proof, though one approval of it does not", async () => {
  await site.owner("policy", "set", "read", "ask");
  const answer = call("messages_list", { mailbox: "INBOX" });
  await app.shows("for 15 minutes");
  assert.deepEqual(await app.texts("[type=password]"), []);
  await app.evaluate(() => document.querySelector("footer [type=checkbox]").click());
  await approve((await app.texts("footer .primary"))[0]);
  assert.equal((await answer).total, 1);
  assert.equal((await call("messages_search", { query: "harbour" })).error, undefined);
  await putAway();
});

test("a request that nobody answers expires", async () => {
  await site.owner("policy", "constraints", "set", "--approval-expiry-seconds", "2");
  assert.equal((await call("mail_send", letter("Expired").arguments)).status, "expired");
  await putAway();
});

test("only the two approved mails were delivered, once each", async () => {
  assert.deepEqual(subjects(await mailIn(site.bridge, "Sent")).sort(), ["Edited by me", "Re: Lunch on Friday"]);
});

test("with no display, the app says what to run instead", async () => {
  const started = run(APP, ["--home", site.home], { env: { ...screen.env, DISPLAY: "", GDK_BACKEND: "x11" } });
  await assert.rejects(started, { code: 1, stderr: /^There is no display.*`drawbridge serve`.*\n$/ });
});
