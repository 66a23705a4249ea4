// Runs the Oils project's bash cases, and fails if fewer pass than the floor.
// Usage: node --import ./test/support/register.mjs test/conformance/shell-cases.ts SHARED_FOLDER [--verbose]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createShell } from "../../src/index.js";

const floor = 446;
const [shared = "../shared", verbose] = process.argv.slice(2);

const lines = readFileSync(join(shared, "cases/oils-bash.jsonl"), "utf8").trim().split("\n");
let passed = 0;
for (const { id, script, stdout, exit } of lines.map((line) => JSON.parse(line))) {
  const result = await (await createShell({ timeoutMs: 10_000 })).run(script);
  if (result.stdout === stdout && result.exitCode === exit) {
    passed++;
    continue;
  }
  console.log(`differs: ${id}`);
  if (!verbose) continue;
  console.log(script.trim());
  console.log(` bash ${exit} ${JSON.stringify(stdout)}`);
  console.log(` ours ${result.exitCode} ${JSON.stringify(result.stdout)} ${JSON.stringify(result.stderr)}`);
}
console.log(`oils-bash: ${passed} of ${lines.length} (floor ${floor})`);
if (passed < floor) process.exitCode = 1;
