// The MCP project's own checks: the inspector's schema lint, and the conformance scenarios that need no fixtures.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import http from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { after, before, describe, test } from "node:test";

import { MODERN, Site, run } from "./support.mjs";

const EITHER = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection", "server-sse-multiple-streams"];
const SCENARIOS = {
  "2025-11-25": [...EITHER, "server-initialize", "ping", "server-session-lifecycle"],
  [MODERN]: [...EITHER, "server-stateless", "http-header-validation", "caching", "sep-2164-resource-not-found"],
};

let site, proxy;

/** The conformance tool cannot send a token, so this adds one and changes nothing else. */
function addToken(token) {
  return http.createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = http.request(site.url, { method: incoming.method, headers }, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      pipeline(response, outgoing, () => {});
    });
    incoming.pipe(forwarded).on("error", () => outgoing.destroy());
  });
}

before(async () => {
  site = await Site.create();
  await site.serve();
  await site.owner("clients", "add", "agent", "--tools", "mail,transfer,automation,advanced");
  proxy = addToken(await site.token("web")).listen(0, "127.0.0.1");
  await once(proxy, "listening");
});
after(() => {
  proxy.close().closeAllConnections();
  return site.close();
});

/** Runs an installed tool under this Node, and shows its report if it fails. */
function tool(name, ...args) {
  const program = join(import.meta.dirname, "../node_modules/.bin", name);
  const env = { ...site.env, HOME: site.folder, MCP_INSPECTOR_SECRET_STORE: "memory" };
  return run(process.execPath, [program, ...args], { cwd: site.folder, env }).catch((error) => assert.fail(error.stdout + error.stderr));
}

describe("the official tools", { concurrency: 2 }, () => {
  test("the inspector finds no fault in any tool's schema", async () => {
    const config = join(site.folder, "inspector.json");
    await writeFile(config, JSON.stringify({ mcpServers: { drawbridge: site.launcher() } }));
    const server = ["--config", config, "--server", "drawbridge"];
    const { stdout, stderr } = await tool("mcp-inspector", "--cli", ...server, "--method", "tools/list", "--strict");
    assert.ok(JSON.parse(stdout).tools.some(({ name }) => name === "accounts_sync"));
    assert.deepEqual(stderr.split("\n").filter((line) => line && !/secret/i.test(line)), []);
  });

  for (const [version, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      test(`${scenario} at ${version}`, async () => {
        const { stdout } = await tool(
          ...["conformance", "server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`],
          ...["--scenario", scenario, "--spec-version", version],
          ...["--expected-failures", join(import.meta.dirname, "needs-fixtures.yaml")],
        );
        assert.match(stdout, /Passed: [1-9]/);
      });
    }
  }
});
