// The system's Chromium, and a stand-in host for pages whose requests a test writes itself.

import { join } from "node:path";

import { chromium } from "playwright-core";

import { run } from "../mcp/support.mjs";

export async function launch() {
  const executablePath = (await run("sh", ["-c", "command -v chromium"])).stdout.trim();
  // Chromium has no sandbox for root.
  return chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0 });
}

/** Opens ui/dist on `waiting`, which the test may change. Answers gather in `answers`, and end as `ending`. */
export async function stage(browser, waiting, { ending = { status: "done", message: null }, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 560, height: 640 }, ...options });
  const answers = [];
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname !== "/owner") return route.fulfill({ path: join(import.meta.dirname, "../../ui/dist", pathname) });
    const { request } = route.request().postDataJSON();
    if (request.call === "overview") return route.fulfill({ json: { waiting: waiting.length, proof: { waived: true } } });
    if (request.call === "approvals") return route.fulfill({ json: waiting });
    answers.push(request);
    waiting.splice(waiting.findIndex(({ id }) => id === request.id), 1);
    return route.fulfill({ json: ending });
  });
  await page.goto("http://localhost/approval.html");
  return { page, answers };
}
