// Runs scripts here and in real bash, and prints where they differ.
// Usage: node --import ./test/support/register.mjs test/support/compare.ts FILE...
// In each file, a line `####` separates the scripts.
import { readFileSync } from "node:fs";
import { createShell } from "../../src/index.js";
import { runInBash } from "./bash.js";

const scripts = process.argv.slice(2).flatMap((file) =>
  readFileSync(file, "utf8")
    .split(/^####.*\n/m)
    .filter(Boolean),
);

const clip = (text: string) => JSON.stringify(text.slice(0, 600));
let failed = 0;
for (const script of scripts) {
  const expected = runInBash(script);
  const actual = await (await createShell({ timeoutMs: 10_000 })).run(script);
  if (actual.stdout === expected.stdout && actual.exitCode === expected.status) continue;
  failed++;
  console.log(`--- ${script.trim()}\n bash ${expected.status} ${clip(expected.stdout)}`);
  console.log(` ours ${actual.exitCode} ${clip(actual.stdout)} ${clip(actual.stderr)}`);
}
console.log(`${scripts.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
