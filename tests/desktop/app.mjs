// The real app, with its windows under WebDriver and its tray menu over D-Bus.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";

import { DRAWBRIDGE, PASSPHRASE, freePort, until } from "../mcp/support.mjs";

export const APP = process.env.DRAWBRIDGE_APP ?? join(dirname(DRAWBRIDGE), "drawbridge-app");
export const KEY = { enter: "\uE007", escape: "\uE00C", selectAll: "\uE009a\uE000" };
export const TITLE = { approval: "Drawbridge Request", main: "Drawbridge" };

const TRAY = "/org/ayatana/NotificationItem/tray_icon_tray_app_drawbridge";

/** Starts the app in the tray, without WebDriver, and waits until its host runs. */
export async function background(screen, home, env) {
  const app = screen.spawn(APP, ["--background", "--home", home], env);
  await until(() => app.output.includes("Serving"));
  return app;
}

export class App {
  /** The window that WebDriver looks at. */
  window = "approval";

  /** Starts the app on `screen`. WebDriver answers only once it has made a window. */
  static async start(screen, args, env = {}) {
    const app = new App();
    const port = await freePort();
    app.screen = screen;
    app.url = `http://127.0.0.1:${port}`;
    app.driver = screen.spawn("WebKitWebDriver", [`--port=${port}`], { ...env, TAURI_WEBVIEW_AUTOMATION: "true" });
    await until(() => fetch(`${app.url}/status`).catch(() => false));
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary: APP, args } } };
    app.session = app.#request("POST", "/session", { capabilities }).then(({ sessionId }) => `/session/${sessionId}`);
    // Whatever needs the session reports its failure.
    app.session.catch(() => {});
    await app.findTray();
    return app;
  }

  /** Waits for the tray menu of whichever app runs on the screen now. */
  async findTray() {
    this.busName = await until(() => this.#trayName());
  }

  async #request(method, path, body) {
    const response = await fetch(this.url + path, { method, body: body && JSON.stringify(body), signal: AbortSignal.timeout(60_000) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  async webdriver(method, path, body) {
    return this.#request(method, (await this.session) + path, body);
  }

  /** Turns to the "main" or the "approval" window, once it exists. */
  async turnTo(window) {
    this.window = window;
    await until(async () => {
      for (const handle of await this.webdriver("GET", "/window/handles")) {
        await this.webdriver("POST", "/window", { handle });
        if ((await this.webdriver("GET", "/url")).includes(`/${window}.html`)) return true;
      }
    });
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
    let page;
    const isShown = async () => (page = (await this.texts("body"))[0])?.includes(text) && this.inView();
    await until(isShown).catch(() => assert.fail(`The window never showed “${text}”, but:\n${page}`));
  }

  async inView() {
    return (await this.screen.window(TITLE[this.window])) !== undefined;
  }

  /** The first element that matches, in the topmost dialog if one is open. */
  async #element(xpath) {
    const value = `((//dialog[@open])[last()] | /html[not(//dialog[@open])])${xpath}`;
    const find = async () => (await this.webdriver("POST", "/elements", { using: "xpath", value }))[0];
    const element = await until(find).catch(async () => assert.fail(`Nothing matches ${xpath} in:\n${await this.texts("body")}`));
    return `/element/${Object.values(element)[0]}`;
  }

  /** The button or field with this name, once it is awake; perhaps inside a named group. */
  #control(name, group) {
    const named = `@aria-label="${name}" or @id=//label[.="${name}"]/@for or self::button and (normalize-space()="${name}" or .//*[.="${name}"])`;
    return this.#element(`${group ? `//*[@aria-label="${group}"]` : ""}//*[self::button or self::input or self::textarea][${named}][not(@aria-disabled="true")]`);
  }

  async click(name, group) {
    await this.webdriver("POST", `${await this.#control(name, group)}/click`, {});
  }

  async type(name, text) {
    await this.webdriver("POST", `${await this.#control(name)}/value`, { text });
  }

  /** Types in place of what a field holds. */
  async fill(name, text) {
    await this.type(name, KEY.selectAll);
    await this.type(name, text);
  }

  async select(name, option) {
    await this.webdriver("POST", `${await this.#element(`//select[@aria-label="${name}"]/option[.="${option}"]`)}/click`, {});
  }

  async chooseFile(path) {
    await this.webdriver("POST", `${await this.#element(`//input[@type="file"]`)}/value`, { text: path });
  }

  /** Answers the main window's request for the passphrase. */
  async prove() {
    await this.shows("Confirm that it is you");
    await this.type("Passphrase", PASSPHRASE + KEY.enter);
    await until(async () => !(await this.texts("body"))[0].includes("Confirm that it is you"));
  }

  #bus(destination, path, ...call) {
    return this.screen.run("dbus-send", "--session", "--print-reply", "--reply-timeout=2000", `--dest=${destination}`, path, ...call);
  }

  #layout(name) {
    return this.#bus(name, `${TRAY}/Menu`, "com.canonical.dbusmenu.GetLayout", "int32:0", "int32:-1", "array:string:label");
  }

  /** The app's name on the bus, once its menu is filled, and so its host is running. */
  async #trayName() {
    const names = await this.#bus("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames");
    const check = async ([name]) => ((await this.#layout(name)).includes("Quit") ? name : Promise.reject());
    return Promise.any([...names.matchAll(/:1\.\d+/g)].map(check)).catch(() => undefined);
  }

  async #menuItems() {
    const items = (await this.#layout(this.busName)).matchAll(/int32 (\d+)\s+array \[\s+dict entry\(\s+string "label"\s+variant\s+string "(.*)"/g);
    return [...items].map(([, id, label]) => ({ id, label })).filter(({ id }) => id !== "0");
  }

  /** The labels in the tray's menu. */
  async menu() {
    return (await this.#menuItems()).map(({ label }) => label);
  }

  /** Waits until the tray says this. */
  becomes(state) {
    return until(async () => (await this.menu())[0] === state);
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
