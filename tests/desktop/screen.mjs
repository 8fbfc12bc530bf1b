// A desktop without a monitor: an X server, a window manager, a session bus and a home folder, all private.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { firstLine, run, until } from "../mcp/support.mjs";

/** A bus that starts no services, so that nothing outside the test is reached or waited for. */
const busConfig = (folder) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${folder}/bus</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** A process, and all that descend from it. */
export function family(pid) {
  const read = (path) => {
    try {
      return readFileSync(`/proc/${pid}/${path}`, "utf8").trim();
    } catch {
      // A thread may end at any moment.
      return "";
    }
  };
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) => read(`task/${task}/children`).split(" ").filter(Boolean));
  return [{ pid: Number(pid), name: read("comm") }, ...children.flatMap(family)];
}

export class Screen {
  #children = [];
  #heard;

  /** Keeps all its files in `folder`. Its programs get `env`, and nothing that leads to this machine's own desktop. */
  static async start(folder, env = {}, { width = 1280, height = 800 } = {}) {
    const screen = new Screen();
    screen.folder = folder;
    screen.env = {
      ...env,
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      HOME: folder,
      XDG_RUNTIME_DIR: join(folder, "run"),
      DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${folder}/no-bus`,
      NO_AT_BRIDGE: "1",
    };
    await mkdir(screen.env.XDG_RUNTIME_DIR, { mode: 0o700 });
    await writeFile(join(folder, "bus.conf"), busConfig(folder));

    const x = screen.spawn("Xvfb", ["-displayfd", "1", "-noreset", "-fbdir", folder, "-screen", "0", `${width}x${height}x24`]);
    const bus = screen.spawn("dbus-daemon", ["--config-file", join(folder, "bus.conf"), "--print-address"]);
    const [display, address] = await Promise.all([firstLine(x.stdout), firstLine(bus.stdout)]);
    Object.assign(screen.env, { DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: address });

    const manager = screen.spawn("openbox", ["--startup", "echo ready"]);
    await until(() => manager.output.includes("ready"));
    return screen;
  }

  /** A desktop in a site's folder, with the secrets that its host needs. */
  static of({ folder, env: { KEY, PASSWORD } }) {
    return Screen.start(folder, { KEY, PASSWORD });
  }

  /** Starts a real Secret Service, unlocked. */
  async startKeyring() {
    this.spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"]).stdin.end("the login password");
    await this.#owned("org.freedesktop.secrets");
  }

  /** Starts a real notification server. */
  async startNotifications() {
    this.spawn("dunst", []);
    await this.#owned("org.freedesktop.Notifications");
    this.#heard = this.spawn("dbus-monitor", ["member=Notify"]);
    await until(() => this.#heard.output);
  }

  /** Everything that the notification server has been sent. */
  get notifications() {
    return this.#heard.output;
  }

  #owned(name) {
    return until(() => this.run("dbus-send", "--print-reply", `--dest=${name}`, "/", "org.freedesktop.DBus.Peer.Ping").catch(() => false));
  }

  /** Starts a program on this desktop. What it prints gathers in its `output`. */
  spawn(program, args, env = {}) {
    const child = spawn(program, args, { env: { ...this.env, ...env } });
    child.output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (child.output += data));
    this.#children.push(child);
    return child;
  }

  async run(program, ...args) {
    return (await run(program, args, { env: this.env })).stdout.trim();
  }

  /** The id of the window with this title, if it is in view. */
  window(title) {
    return this.run("xdotool", "search", "--onlyvisible", "--name", `^${title}$`).catch(() => undefined);
  }

  /** Gives a window the keyboard, as soon as it takes it. */
  activate(title) {
    return until(async () => {
      await this.run("xdotool", "search", "--onlyvisible", "--name", `^${title}$`, "windowactivate").catch(() => {});
      return (await this.focusedTitle()) === title;
    });
  }

  /** Closes a window as its owner would. */
  async closeWindow(title) {
    await this.activate(title);
    await this.run("xdotool", "key", "alt+F4");
    await until(async () => !(await this.window(title)));
  }

  focusedTitle() {
    return this.run("xdotool", "getwindowfocus", "getwindowname").catch(() => undefined);
  }

  async close() {
    for (const child of this.#children.reverse()) if (child.kill()) await once(child, "exit");
  }
}
