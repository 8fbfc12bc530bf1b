// A desktop without a monitor: an X server, a window manager and a session bus, all private.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { firstLine, run, until } from "../mcp/support.mjs";

/** A bus that starts no services, so that nothing outside the test is reached or waited for. */
const busConfig = (folder) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${folder}/bus</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

export class Screen {
  #children = [];

  /** Keeps all its files in `folder`, and gives its programs `env`. */
  static async start(folder, env, { width = 1024, height = 768 } = {}) {
    const screen = new Screen();
    const inherited = Object.entries(env).filter(([name]) => !/^(XDG_|WAYLAND_|GTK_|GDK_|DBUS_)/.test(name));
    screen.env = { ...Object.fromEntries(inherited), HOME: folder, XDG_RUNTIME_DIR: join(folder, "run"), NO_AT_BRIDGE: "1" };
    await mkdir(screen.env.XDG_RUNTIME_DIR, { mode: 0o700 });
    await writeFile(join(folder, "bus.conf"), busConfig(folder));

    const x = screen.spawn("Xvfb", ["-displayfd", "1", "-noreset", "-screen", "0", `${width}x${height}x24`]);
    const bus = screen.spawn("dbus-daemon", ["--config-file", join(folder, "bus.conf"), "--print-address"]);
    const [display, address] = await Promise.all([firstLine(x.stdout), firstLine(bus.stdout)]);
    Object.assign(screen.env, { DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: address });

    const manager = screen.spawn("openbox", ["--startup", "echo ready"]);
    await until(() => manager.output.includes("ready"));
    return screen;
  }

  /** Starts a program on this desktop. What it prints gathers in its `output`. */
  spawn(program, args, env = {}) {
    const child = spawn(program, args, { env: { ...this.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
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

  focusedTitle() {
    return this.run("xdotool", "getwindowfocus", "getwindowname").catch(() => undefined);
  }

  async close() {
    for (const child of this.#children.reverse()) if (child.kill()) await once(child, "exit");
  }
}
