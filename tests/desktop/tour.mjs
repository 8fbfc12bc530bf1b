// What the owner does in the main window, each step timed until its result is on the screen.
// Places are those of a window of the usual size. A step is known to have ended by a colour that only its result has there.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { PASSPHRASE, content, letter, until } from "../mcp/support.mjs";
import { TITLE } from "./app.mjs";
import { showsRequest, stillness } from "./pixels.mjs";

/** In the order of the rail, each with something that is there only once its slowest answer has come. */
const PAGES = {
  Overview: ["chart-soft", [250, 330, 40, 40]],
  Requests: ["window", [260, 200]],
  Activity: ["good-fill", [700, 150, 100, 300]],
  Agents: ["accent-fill", [250, 130, 50, 40]],
  Automation: ["paper", [700, 380, 10, 40]],
  Permissions: ["good-fill", [700, 180, 100, 20]],
  Accounts: ["edge", [400, 330, 10, 120]],
  Storage: ["paper", [600, 530]],
  Settings: ["accent", [850, 300, 40, 80]],
  "Check-up": ["good-fill", [840, 110, 60, 300]],
};
const PAUSE = [55, 654];
const LOCK = [152, 654];
const BANNER = [256, 90, 44, 44];
const TOAST = [400, 575, 140, 30];
/** An approval's buttons sleep for a second. */
const WAKE_MS = 1500;

export class Tour {
  /** `timed(name, act, isDone)` keeps the figures. */
  constructor({ screen, main, approval, agent, timed }) {
    Object.assign(this, { screen, main, approval, agent, timed });
  }

  /** Whether the rail is at this page, and the page has its content. */
  shows(page) {
    return this.main.has("accent", this.#entry(page)) && this.main.has(...PAGES[page]);
  }

  #hasDialog() {
    return !this.main.has("rail", [20, 500]);
  }

  #entry(page) {
    return [140, 74 + 34 * Object.keys(PAGES).indexOf(page)];
  }

  #open(page) {
    return this.timed(`Open ${page}`, () => this.main.click(this.#entry(page)), () => this.shows(page));
  }

  async pages() {
    for (const page of Object.keys(PAGES).toReversed()) await this.#open(page);
  }

  async pauseAndLock() {
    const { main, timed } = this;
    await timed("Pause", () => main.click(PAUSE), () => main.has("sunken", BANNER));
    // The second half of a double click does nothing.
    await sleep(400);
    await timed("Resume", () => main.click(PAUSE), () => main.has("good-fill", BANNER));
    await timed("Lock", () => main.click(LOCK), () => main.has("window", LOCK) && main.has("accent", [440, 380, 10, 140]));
    await this.#typePassphrase(main);
    const isReady = () => this.shows("Overview") && main.has("good-fill", [280, 210, 200, 25]);
    await timed("Unlock, until the account is ready", () => main.press("Return"), isReady);
  }

  async #typePassphrase(pane) {
    await stillness(this.screen, 300);
    pane.type(PASSPHRASE);
    // A click would overtake the keys that still wait.
    await stillness(this.screen, 400);
  }

  /** Times a step whose result is good news at the foot of the window. */
  async #untilTold(name, act) {
    const isTold = () => this.main.has("good-fill", TOAST);
    await until(() => !isTold());
    await this.timed(name, act, isTold);
  }

  /** Runs `steps` while organising is set to Ask. */
  async asking(steps) {
    const { main, timed } = this;
    await this.#open("Permissions");
    await timed("Tighten a permission", () => main.click([808, 243]), () => main.has("accent-fill", [785, 235, 50, 16]));
    await steps();
    await this.#open("Permissions");
    await timed("Ask to widen it", () => main.click([754, 243]), () => this.#hasDialog());
    await this.#typePassphrase(main);
    await timed("Widen it, with the passphrase", () => main.press("Return"), () => main.has("good-fill", [730, 235, 50, 16]));
  }

  /** Has the agent ask, and approves in the approval window. */
  async #approve(what, call, prepare) {
    const { agent, approval, screen, timed } = this;
    let answer;
    const ask = () => agent.callTool(call).then((result) => (answer = content(result)));
    await timed(`Show ${what}`, ask, () => showsRequest(approval));
    await sleep(WAKE_MS);
    await prepare?.();
    await timed(`Approve ${what}`, () => approval.click([510, 668]), () => answer);
    assert.equal(answer.status, "done", JSON.stringify(answer));
    await until(async () => !(await screen.window(TITLE.approval)));
    await screen.activate(TITLE.main);
  }

  send(subject) {
    return this.#approve("a mail", letter(subject), async () => {
      this.approval.click([200, 626]);
      await this.#typePassphrase(this.approval);
    });
  }

  /** Approves a change of many messages, finds it in Activity, and undoes it. */
  async bulk(call) {
    const { main, timed } = this;
    await this.#approve("the large change", call);
    await this.#open("Activity");
    const undo = () => main.has("accent", [620, 560, 60, 90]);
    await timed("Open its record", () => main.click([400, 216]), undo);
    await this.#untilTold("Undo it", () => main.click([650, 605]));
  }

  /** The journal's first call was the only one of the agent "rare", and a stretch of failures ends 1,000 calls before the last. */
  async activity() {
    const { main, timed } = this;
    const isOneRow = () => main.has("window", [500, 400]) && main.has(...PAGES.Activity);
    const afresh = async () => {
      await this.#open("Settings");
      await this.#open("Activity");
    };
    await afresh();
    await this.#untilTold("Verify the record", () => main.click([870, 52]));
    await afresh();
    await timed("Filter it for the oldest row", () => main.press("Tab", "Tab", "Tab", "r"), isOneRow);
    await afresh();
    await timed("Search it for the oldest row", () => main.press("Tab", "Tab", ..."rare"), isOneRow);
    await afresh();
    // A click at the foot of the scroll bar goes there at once, where a key would glide.
    const scroll = setInterval(() => main.click([902, 646]), 80);
    await timed("Scroll 1,000 rows back", () => {}, () => main.has("danger-fill", [700, 500, 100, 100])).finally(() => clearInterval(scroll));
    await stillness(this.screen, 500);
  }

  async sync() {
    await this.#open("Accounts");
    await this.#untilTold("Sync now", () => this.main.press("Tab", "space"));
  }

  async #askStorage(place) {
    await this.#open("Storage");
    await this.timed(null, () => this.main.click(place), () => this.#hasDialog());
  }

  /** Goes down to the depth at this place in the list. */
  async keepLess(place) {
    await this.#askStorage([600, 156 + 60 * place]);
    await this.timed("Keep less, down to this depth", () => this.main.press("Tab", "space"), () => !this.#hasDialog());
  }

  async eraseRecords() {
    await this.#askStorage([860, 542]);
    this.main.press("a", "Tab", "Tab", "space");
    await this.#typePassphrase(this.main);
    await this.#untilTold("Erase all records", () => this.main.press("Return"));
  }
}
