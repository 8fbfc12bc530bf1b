// A release build refuses WebDriver. This works it as a person does, by pointer and keys, and watches the X server's pixels.

import { openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { letter, until } from "../mcp/support.mjs";
import { TITLE } from "./app.mjs";

const PATIENCE_MS = 120_000;
/** The edge of a letter may have any colour, but not for this many pixels in a row. */
const RUN = 5;
const THEME = readFileSync(join(import.meta.dirname, "../../ui/src/theme.css"), "utf8");

const frame = (screen) => join(screen.folder, "Xvfb_screen0");

/** Waits until nothing on the screen has changed for a while. */
export async function stillness(screen, milliseconds) {
  let before;
  do {
    before = readFileSync(frame(screen));
    await sleep(milliseconds);
  } while (!before.equals(readFileSync(frame(screen))));
}

/** Milliseconds from `act` until `isDone`. */
export async function time(act, isDone) {
  const began = performance.now();
  act();
  while (!isDone()) {
    if (performance.now() - began > PATIENCE_MS) throw new Error(`Never came true: ${isDone}`);
    await sleep(2);
  }
  return performance.now() - began;
}

export const median = (times) => Math.round(times.toSorted((one, other) => one - other)[times.length >> 1]);

/** One window. Places are counted from its corner. */
export class Pane {
  /** Learns where the window is, once it is in view. It comes back to the same place. */
  static async find(screen, title) {
    const id = await until(() => screen.window(title));
    const corner = await screen.run("xdotool", "mousemove", "--window", id, "0", "0", "getmouselocation");
    return new Pane(screen, corner.match(/\d+/g).map(Number));
  }

  constructor(screen, [left, top]) {
    Object.assign(this, { left, top });
    // It stays running, so that its start is in no figure.
    this.hand = screen.spawn("xdotool", ["-"]).stdin;
    this.file = openSync(frame(screen));
    // An XWD file: its header, its colour map, and then four bytes for each pixel.
    const header = Buffer.alloc(80);
    readSync(this.file, header, 0, header.length, 0);
    this.start = header.readUInt32BE(0) + 12 * header.readUInt32BE(76);
    this.stride = header.readUInt32BE(48);
  }

  /** Whether a colour of the light theme is in an area. */
  has(colour, [x, y, width = 2 * RUN, height = 1]) {
    const wanted = parseInt(THEME.match(`--${colour}: #(\\w+)`)[1], 16);
    const row = new Uint32Array(width);
    for (let line = this.top + y; line < this.top + y + height; line++) {
      readSync(this.file, row, 0, row.byteLength, this.start + line * this.stride + 4 * (this.left + x));
      let run = 0;
      if (row.some((pixel) => (run = (pixel & 0xffffff) === wanted ? run + 1 : 0) === RUN)) return true;
    }
    return false;
  }

  click([x, y]) {
    this.hand.write(`mousemove ${this.left + x} ${this.top + y} mousedown 1 mouseup 1\n`);
  }

  press(...keys) {
    this.hand.write(`key --delay 0 ${keys.join(" ")}\n`);
  }

  type(text) {
    this.press(...[...text].map((letter) => (letter === " " ? "space" : letter)));
  }
}

/** Brings the approval window up once, to learn its place. */
export async function findApproval(screen, site, agent) {
  const answer = agent.callTool(letter("Where is the window?"));
  const pane = await Pane.find(screen, TITLE.approval);
  await refuse(screen, site, answer);
  return pane;
}

/** Refuses the one request that waits, and sees its window go. */
export async function refuse(screen, site, answer) {
  await site.owner("approvals", "deny", await site.waiting());
  await answer;
  await until(async () => !(await screen.window(TITLE.approval)));
}

/** Whether the approval window's buttons are painted. Nothing else has a white patch there, with none beside it. */
export const showsRequest = (pane) => pane.has("paper", [300, 656, 140, 4]) && pane.has("window", [130, 658]);
