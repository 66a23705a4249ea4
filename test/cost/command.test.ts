import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { seedRecords } from "../../src/interfaces/cli/demo/data.js";
import { crmServer } from "../../src/interfaces/cli/demo/tools.js";
import { file, mcpsh, toolOf } from "./support.js";

test("the demo meets the sample budget", async () => {
  const { code, stdout } = await mcpsh(["audit", "--demo", "--budget", "templates/budget.jsonc"]);
  assert.match(stdout, /█ +mcp_crm_update_ticket\n.*crm \(9 tools\).*fewer tokens\nTokens are o200k_base.*: met\.\n/s);
  assert.equal(code, 0);
});

test("a URL, a saved list and a real server's command are audited together", async (t) => {
  const server = createServer(toNodeHandler(createMcpHandler(() => crmServer(seedRecords())))).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp?key=hush-hush-1234`;
  const memory = [process.execPath, "node_modules/@modelcontextprotocol/server-memory/dist/index.js"];
  const { code, stdout } = await mcpsh(["audit", url, file("mine.json", [toolOf("a", 99)]), "--json", "--", ...memory]);
  assert.deepEqual(
    JSON.parse(stdout).sources.map(({ name, tools }) => [name, tools]),
    [
      ["server", 9],
      ["127.0.0.1", 9],
      ["mine", 1],
    ],
  );
  assert.doesNotMatch(stdout, /hush/);
  assert.equal(code, 0);
});

test("a source that cannot start gives exit code 1, with its cause", async () => {
  const config = file("config.json", { mcpServers: { down: { command: file("absent") } } });
  const { code, stdout } = await mcpsh(["audit", "--config", config, "--budget", file("b.json", { totalBytes: 1e6 })]);
  assert.match(stdout, /Source down failed: .*Budget .*: failed/s);
  assert.equal(code, 1);
});

test("a command line that would check nothing, or the wrong thing, gives exit code 2", async () => {
  const cases = [
    [[], /no sources/],
    [["some-server"], /command goes after --/],
    [["--demo", "--update"], /needs --budget/],
    [["--demo", "list.json"], /either a config/],
  ] as const;
  for (const [args, message] of cases) {
    const { code, stderr } = await mcpsh(["audit", ...args]);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
});
