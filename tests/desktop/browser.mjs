// The system's Chromium, and a stand-in host for pages whose requests a test writes itself.

import { join } from "node:path";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { run } from "../mcp/support.mjs";

export async function launch() {
  const executablePath = (await run("sh", ["-c", "command -v chromium"])).stdout.trim();
  return chromium.launch({ executablePath });
}

/** Opens ui/dist on a host whose answer to each request is `answer(request)`. */
export async function pretend(browser, answer, options = {}) {
  const page = await browser.newPage({ viewport: { width: 940, height: 680 }, ...options });
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname !== "/owner") return route.fulfill({ path: join(import.meta.dirname, "../../ui/dist", pathname) });
    return route.fulfill({ contentType: "application/json", body: JSON.stringify(answer(route.request().postDataJSON().request) ?? null) });
  });
  await page.goto("http://localhost/main.html");
  return page;
}

export const OVERVIEW = { configured: true, waiting: 0, accounts: [], delayed: [], proof: { waived: true } };

/** Opens the page on `waiting`, which the test may change. Answers gather in `answers`, and end as `ending`. */
export async function stage(browser, waiting, { ending = { status: "done", message: null }, ...options } = {}) {
  const answers = [];
  const answer = (request) => {
    if (request.call === "overview") return { ...OVERVIEW, waiting: waiting.length };
    if (request.call === "approvals") return waiting;
    answers.push(request);
    waiting.splice(waiting.findIndex(({ id }) => id === request.id), 1);
    return ending;
  };
  return { page: await pretend(browser, answer, options), answers };
}

/** What axe finds serious on the page in either theme, and whether anything runs off its side at 200%. */
export async function flaws(page) {
  await page.evaluate(axe.source);
  const found = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const rules = colorScheme === "dark" ? { runOnly: ["color-contrast"] } : {};
    const { violations } = await page.evaluate((options) => window.axe.run({ ...options, resultTypes: ["violations"] }), rules);
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    found.push(...serious.map(({ id, nodes }) => `${colorScheme}: ${id}: ${nodes[0].html}`));
  }
  const usual = page.viewportSize();
  await page.setViewportSize({ width: usual.width / 2, height: usual.height / 2 });
  const tooWide = () => [...document.querySelectorAll("body, dialog, .paper, [role=region]")].filter((one) => one.scrollWidth > one.clientWidth + 1);
  found.push(...(await page.evaluate(`(${tooWide})().map((one) => "too wide: " + one.innerText.slice(0, 60))`)));
  await page.setViewportSize(usual);
  return found;
}
