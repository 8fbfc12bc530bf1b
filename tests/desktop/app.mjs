// The real app, with its window under WebDriver and its tray menu over D-Bus.

import { once } from "node:events";
import net from "node:net";
import { dirname, join } from "node:path";

import { DRAWBRIDGE, until } from "../mcp/support.mjs";

export const APP = process.env.DRAWBRIDGE_APP ?? join(dirname(DRAWBRIDGE), "drawbridge-app");
export const KEY = { enter: "\uE007", escape: "\uE00C" };

const TRAY = "/org/ayatana/NotificationItem/tray_icon_tray_app_drawbridge";

export class App {
  /** Starts the app on `screen`. WebDriver answers only once a request has made the window. */
  static async start(screen, args, env = {}) {
    const app = new App();
    const probe = net.createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");

    app.screen = screen;
    app.url = `http://127.0.0.1:${port}`;
    app.driver = screen.spawn("WebKitWebDriver", [`--port=${port}`], { ...env, TAURI_WEBVIEW_AUTOMATION: "true" });
    await until(() => fetch(`${app.url}/status`).catch(() => false));
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary: APP, args } } };
    app.session = app.#request("POST", "/session", { capabilities }).then(({ sessionId }) => `/session/${sessionId}`);
    // Whatever needs the session reports its failure.
    app.session.catch(() => {});
    app.busName = await until(() => app.#findTray());
    return app;
  }

  async #request(method, path, body) {
    const response = await fetch(this.url + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  async webdriver(method, path, body) {
    return this.#request(method, (await this.session) + path, body);
  }

  /** Runs a function in the page, and gives what it returns or resolves to. */
  evaluate(code, ...args) {
    return this.webdriver("POST", "/execute/sync", { script: `return (${code})(...arguments)`, args });
  }

  /** The text of each element that matches. */
  texts(selector) {
    return this.evaluate((all) => [...document.querySelectorAll(all)].map((element) => element.innerText.trim()), selector);
  }

  /** Waits until the window is in view and shows this. */
  async shows(text) {
    await until(async () => (await this.texts("body"))[0].includes(text) && this.inView());
  }

  async inView() {
    return (await this.screen.window("Drawbridge")) !== undefined;
  }

  async #element(xpath) {
    const find = () => this.webdriver("POST", "/elements", { using: "xpath", value: xpath });
    const element = await until(async () => (await find())[0]);
    return `/element/${Object.values(element)[0]}`;
  }

  /** The button or field with this name, once it is awake. */
  #control(name) {
    const named = `@aria-label="${name}" or (self::button or self::label) and normalize-space()="${name}"`;
    return this.#element(`//*[${named}][not(@aria-disabled="true")]`);
  }

  async click(name) {
    await this.webdriver("POST", `${await this.#control(name)}/click`, {});
  }

  async type(name, text) {
    await this.webdriver("POST", `${await this.#control(name)}/value`, { text });
  }

  #bus(destination, path, ...call) {
    return this.screen.run("dbus-send", "--session", "--print-reply", `--dest=${destination}`, path, ...call);
  }

  #layout(name) {
    return this.#bus(name, `${TRAY}/Menu`, "com.canonical.dbusmenu.GetLayout", "int32:0", "int32:-1", "array:string:label");
  }

  /** The app's name on the bus, once its menu is filled, and so its host is running. */
  async #findTray() {
    const names = await this.#bus("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames");
    for (const [name] of names.matchAll(/:1\.\d+/g)) {
      if ((await this.#layout(name).catch(() => "")).includes("Quit")) return name;
    }
  }

  async #menuItems() {
    const items = (await this.#layout(this.busName)).matchAll(/int32 (\d+)\s+array \[\s+dict entry\(\s+string "label"\s+variant\s+string "(.*)"/g);
    return [...items].map(([, id, label]) => ({ id, label })).filter(({ id }) => id !== "0");
  }

  /** The labels in the tray's menu. */
  async menu() {
    return (await this.#menuItems()).map(({ label }) => label);
  }

  /** Clicks the last menu item that matches, once there is one. */
  async choose(pattern) {
    const { id } = await until(async () => (await this.#menuItems()).findLast(({ label }) => pattern.test(label)));
    const click = [`int32:${id}`, "string:clicked", "variant:int32:0", "uint32:0"];
    await this.#bus(this.busName, `${TRAY}/Menu`, "com.canonical.dbusmenu.Event", ...click);
  }

  /** Quits from the tray, and waits until the app has gone. */
  async quit() {
    // It may be gone before it has answered.
    await this.choose(/^Quit/).catch(() => {});
    await until(() => this.#layout(this.busName).then(() => false, () => true));
  }
}
