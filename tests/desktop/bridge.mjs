// Bridge as the wizard meets it: two fixed ports, behind which a simulator comes, goes or is replaced.

import { once } from "node:events";
import net from "node:net";

import { DRAWBRIDGE, firstLine } from "../mcp/support.mjs";

export class Bridge {
  /** What `drawbridge simulate` printed; nothing while Bridge is away. */
  login;
  #servers = [];
  #sockets = new Set();

  /** Takes the two ports. Until `start`, they hang up on every caller. */
  static async reserve(screen) {
    const bridge = new Bridge();
    bridge.screen = screen;
    for (const port of ["imap_port", "smtp_port"]) {
      const server = net.createServer((caller) => bridge.#relay(caller, port)).listen(0, "127.0.0.1");
      await once(server, "listening");
      bridge.#servers.push(server);
    }
    return bridge;
  }

  /** The flags that send the app's wizard here. */
  get flags() {
    const [imap, smtp] = this.#servers.map((server) => String(server.address().port));
    return ["--imap-port", imap, "--smtp-port", smtp];
  }

  /** Puts a new simulator, and so a new certificate, behind the ports. */
  async start() {
    const login = JSON.parse(await firstLine(this.screen.spawn(DRAWBRIDGE, ["simulate"]).stdout));
    this.stop();
    this.login = login;
  }

  stop() {
    this.login = undefined;
    for (const socket of this.#sockets) socket.destroy();
  }

  close() {
    this.stop();
    for (const server of this.#servers) server.close();
  }

  #relay(caller, port) {
    if (!this.login) return caller.destroy();
    const simulator = net.connect(this.login[port], this.login.host);
    for (const [from, to] of [[caller, simulator], [simulator, caller]]) {
      this.#sockets.add(from.setNoDelay());
      from.on("error", () => to.destroy()).pipe(to);
    }
  }
}
