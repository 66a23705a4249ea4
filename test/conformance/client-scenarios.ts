// Runs every client scenario of the official suite, or those named, and fails if one does.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "rolldown";

const suite = resolve("node_modules/@modelcontextprotocol/conformance/dist/index.js");
// Under node_modules, so that the bundled client finds its packages.
mkdirSync("node_modules/.cache", { recursive: true });
const scratch = mkdtempSync(resolve("node_modules/.cache/conformance-"));

function conformance(home: string, ...args: string[]) {
  const env = { ...process.env, MCPSH_HOME: join(scratch, home) };
  return promisify(execFile)(process.execPath, [suite, ...args], { cwd: scratch, env });
}

await build({
  input: resolve("test/conformance/client.ts"),
  output: { file: join(scratch, "client.mjs"), codeSplitting: false },
  external: /^[@\w][^:]*$/,
  platform: "node",
});
const listed = (await conformance("", "list", "--client")).stdout.match(/(?<=^\s+- )\S+/gm) ?? [];
const scenarios = process.argv.length > 2 ? process.argv.slice(2) : listed;
const waiting = [...scenarios];
let passed = 0;

async function work(): Promise<void> {
  for (let scenario = waiting.shift(); scenario; scenario = waiting.shift()) {
    try {
      await conformance(scenario, "client", "--command", "node client.mjs", "--scenario", scenario);
      passed++;
    } catch (error) {
      console.log(`FAILED ${scenario}\n${error.stdout}${error.stderr}`);
    }
  }
}

await Promise.all([work(), work()]);
rmSync(scratch, { recursive: true });
console.log(`${passed} of ${scenarios.length} client scenarios passed`);
process.exitCode = passed > 0 && passed === scenarios.length ? 0 : 1;
