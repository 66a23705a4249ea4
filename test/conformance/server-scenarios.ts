// Runs the server scenarios of the official suite that apply, or those named, and fails if one does.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { startGateway } from "../../src/interfaces/gateway/http/gateway.js";
import { transport } from "./server-tools.js";

const notApplicable: [RegExp, reason: string][] = [
  [/^resources-(un)?subscribe/, "subscriptions to resources are not declared"],
  [/^logging-|-with-logging$/, "the logging capability is not declared"],
  [/-sampling$/, "a source cannot use the caller's model"],
  [/^server-sse-polling$/, "streams cannot be resumed, which the protocol leaves optional"],
];

const suite = resolve("node_modules/@modelcontextprotocol/conformance/dist/index.js");
const scratch = mkdtempSync(join(tmpdir(), "mcpsh-conformance-"));
const conformance = (...args: string[]) => promisify(execFile)(process.execPath, [suite, ...args], { cwd: scratch });

const config = parseConfig({
  mcpServers: { scenarios: { transport, prefixTools: false } },
  bashOptions: { toolList: ["*"], toolExclusionMode: "BlackList" },
  store: scratch,
});
const gateway = await startGateway(config, { port: 0, log: () => {} });
const listed = (await conformance("list", "--server")).stdout.match(/(?<=^\s+- )\S+/gm) ?? [];
const applying = listed.filter((name) => !notApplicable.some(([pattern]) => pattern.test(name)));
const scenarios = process.argv.length > 2 ? process.argv.slice(2) : applying;

async function passes(scenario: string): Promise<boolean> {
  const run = conformance("server", "--url", gateway.url, "--scenario", scenario);
  const { stdout, stderr, code } = await run.catch((error) => error);
  // A scenario that could check nothing exits with 0 too.
  const hasPassed = !code && /Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings/.test(stdout);
  if (!hasPassed) console.log(`FAILED ${scenario}\n${stdout}${stderr}`);
  return hasPassed;
}

// The older protocol does not say which call a server's question belongs to, so those that ask go one at a time.
const [alone, inPairs] = [pLimit(1), pLimit(2)];
const run = (name: string) => inPairs(() => passes(name));
const results = await Promise.all(scenarios.map((name) => (/elicitation/.test(name) ? alone(run, name) : run(name))));
await gateway.stop();
rmSync(scratch, { recursive: true });

const passed = results.filter(Boolean).length;
for (const [pattern, reason] of notApplicable) {
  console.log(`Not applicable (${reason}): ${listed.filter((name) => pattern.test(name)).join(" ")}`);
}
console.log(`${passed} of ${scenarios.length} server scenarios passed`);
process.exitCode = passed > 0 && passed === scenarios.length ? 0 : 1;
