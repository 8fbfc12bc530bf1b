// A data folder on the simulator, driven through the real program.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import http from "node:http";
import net from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const DRAWBRIDGE = resolve(process.env.DRAWBRIDGE ?? join(import.meta.dirname, "../../target/debug/drawbridge"));
export const PASSPHRASE = "a long passphrase for tests";
export const MODERN = "2026-07-28";
export const CLIENT_INFO = { name: "test", version: "1" };
export const INITIALIZE = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: CLIENT_INFO };
export const META = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
};

export const run = promisify(execFile);

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`never came true: ${check}`);
}

/** The JSON in a tool result's text block. */
export const content = (result) => JSON.parse(result.content[0].text);

/** A call that waits for the owner. Each subject makes a request of its own. */
export const letter = (subject) => ({ name: "mail_send", arguments: { to: ["ann@example.com"], subject, body: "Yes." } });

export async function firstLine(stream) {
  return (await once(createInterface(stream), "line"))[0];
}

/** One HTTP request. Unlike fetch, it may set Host and Origin. */
export async function request(url, { method = "POST", headers = {}, body } = {}) {
  const outgoing = http.request(url, { method, headers, agent: false });
  outgoing.end(typeof body === "object" ? JSON.stringify(body) : body);
  const [response] = await once(outgoing, "response");
  // A refusal may come while the body is still being sent.
  outgoing.on("error", () => {});
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  await once(server, "close");
  return port;
}

async function end(child, signal) {
  if (child.kill(signal)) await once(child, "exit");
}

export class Site {
  #children = [];
  #clients = [];

  /** A folder under the Assistant preset, in which `agent` is paired. No host runs yet. */
  static async create({ mail = join(import.meta.dirname, "mail"), env } = {}) {
    const site = new Site();
    site.folder = await mkdtemp(join(tmpdir(), "drawbridge-"));
    site.home = join(site.folder, "home");
    // With no bus, this machine's screen lock and prompts have no part in the test.
    const bus = `unix:path=${join(site.folder, "no-bus")}`;
    const buses = { DBUS_SESSION_BUS_ADDRESS: bus, DBUS_SYSTEM_BUS_ADDRESS: bus };
    site.env = { ...process.env, ...buses, ...env, PASSPHRASE, KEY: randomBytes(32).toString("hex") };
    const simulator = site.spawn("simulate", "--mail", mail);
    const bridge = JSON.parse(await firstLine(simulator.stdout));
    site.bridge = bridge;
    site.env.PASSWORD = bridge.password;
    await site.owner(
      ...["init", "--yes", "--account", "main", "--preset", "assistant", "--storage", "index"],
      ...["--host", bridge.host, "--imap-port", bridge.imap_port, "--smtp-port", bridge.smtp_port],
      ...["--username", bridge.username, "--tls-ca-file", bridge.certificate],
      ...["--secret-ref", "env:PASSWORD", "--key-ref", "env:KEY"],
    );
    await site.owner("clients", "add", "agent");
    await site.owner("sync", "--wait");
    return site;
  }

  spawn(...args) {
    const child = spawn(DRAWBRIDGE, [...args, "--home", this.home], { env: this.env });
    this.#children.push(child);
    return child;
  }

  async command(...args) {
    return (await run(DRAWBRIDGE, [...args, "--home", this.home], { env: this.env })).stdout;
  }

  owner(...args) {
    return this.command(...args, "--passphrase-ref", "env:PASSPHRASE");
  }

  async approvals() {
    return JSON.parse(await this.owner("approvals", "list", "--json"));
  }

  /** The id of the one request that waits, once it does. */
  async waiting() {
    const [approval, ...others] = await until(() => this.approvals().then((all) => all.length > 0 && all));
    assert.deepEqual(others, []);
    return approval.id;
  }

  async token(client) {
    return JSON.parse(await this.owner("clients", "add", client, "--http-token", "--json")).token;
  }

  /** Starts `drawbridge serve`, and waits until it answers. HTTP opens after the sockets. */
  async serve() {
    const address = `127.0.0.1:${await freePort()}`;
    this.url = `http://${address}/mcp`;
    this.host = this.spawn("serve", "--http", address);
    await until(() => request(this.url).catch(() => false));
  }

  stop(signal = "SIGTERM") {
    return end(this.host, signal);
  }

  launcher(client = "agent") {
    return { command: DRAWBRIDGE, args: ["mcp", "--client", client, "--home", this.home] };
  }

  /** The official SDK's client. Over stdio it gives the launcher next to no environment. */
  async connect(transport = new StdioClientTransport(this.launcher())) {
    const client = new Client(CLIENT_INFO);
    await client.connect(transport);
    this.#clients.push(client);
    return client;
  }

  async close() {
    await Promise.all(this.#clients.map((client) => client.close()));
    for (const child of this.#children.reverse()) await end(child, "SIGTERM");
    // A web view that is ending may still write its cache.
    await rm(this.folder, { recursive: true, maxRetries: 5 });
  }
}

/** Lines of JSON on a pair of streams, for what an SDK would hide or refuse to send. */
export class Lines {
  received = [];
  #next = 1;

  constructor(input, output) {
    this.output = output;
    createInterface(input).on("line", (line) => this.received.push(JSON.parse(line)));
  }

  send(message) {
    this.output.write(`${JSON.stringify(message)}\n`);
  }

  /** Sends a request, and gives its id. */
  start(method, params) {
    this.send({ jsonrpc: "2.0", method, params, id: this.#next });
    return this.#next++;
  }

  /** Waits for a matching message, and removes it from `received`. */
  async take(matches = () => true) {
    const found = await until(() => this.received.find(matches));
    this.received.splice(this.received.indexOf(found), 1);
    return found;
  }

  answer(id) {
    return this.take((message) => message.id === id);
  }

  request(method, params) {
    return this.answer(this.start(method, params));
  }

  notification(name) {
    return this.take((message) => message.method === `notifications/${name}`);
  }
}
