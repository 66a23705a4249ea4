// For every tool of the shared catalogs: generated arguments arrive exactly, and the example in its help is valid.
// Usage: tool-arguments.ts SHARED_FOLDER
import assert from "node:assert/strict";
import { messageOf } from "../../src/bash/runtime/errors.js";
import { readCatalogs, sharedFolder, toolsOf } from "../bench/shared-catalogs.js";
import { recordingShell } from "../tools/harness.js";
import { checkRoundTrips, strictChecker } from "../tools/round-trip.js";

const tools = readCatalogs(sharedFolder()).flatMap(toolsOf);
const shell = await recordingShell(
  tools.map(({ name, definition }) => ({ ...definition, name, outputSchema: undefined })),
);
const totals = { tools: tools.length, calls: 0, examples: 0, neverCalled: [], failures: 0 };
for (const { name, definition } of tools) {
  try {
    const isValid = strictChecker(definition.inputSchema);
    const check = (runs) => checkRoundTrips(shell, name, definition.inputSchema, runs, isValid);
    const calls = (await check(12)) || (await check(500));
    totals.calls += calls;
    if (calls === 0) totals.neverCalled.push(name);
    const example = /^Example: (mcp_.*)$/m.exec((await shell.run(`${name} --help`)).stdout)?.[1];
    if (example) {
      const result = await shell.run(example);
      assert.ok(result.calls.length === 1 && isValid(result.calls[0]), `${example}\n${result.stderr}`);
      totals.examples++;
    }
  } catch (error) {
    console.log(`${name}: ${messageOf(error)}\n`);
    totals.failures++;
  }
}
await shell.close();
console.log(totals);
process.exitCode = totals.failures > 0 ? 1 : 0;
