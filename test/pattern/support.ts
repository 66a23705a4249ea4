import assert from "node:assert/strict";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { runInBash } from "../support/bash.js";

/** For tests that need the real tools as their oracle. */
export const withGnu = {
  skip: !runInBash("sed --version; grep --version").stdout?.match(/GNU sed.*GNU grep/s) && "needs GNU sed and grep",
};

/** PATTERN_SEED and PATTERN_RUNS widen the search. */
export function sample<T>(arbitrary: fc.Arbitrary<T>, numRuns: number) {
  const { PATTERN_SEED = 1, PATTERN_RUNS = numRuns } = process.env;
  return fc.sample(arbitrary, { seed: Number(PATTERN_SEED), numRuns: Number(PATTERN_RUNS) });
}

export const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export const joined = (part: fc.Arbitrary<string>, minLength: number, maxLength: number, separator = "") =>
  fc.array(part, { minLength, maxLength }).map((parts) => parts.join(separator));

/** Runs all the commands as one script, here and in real bash, and lists those that differ. */
export async function assertSameAsBash(setUp: string, commands: string[]) {
  const script = [setUp, ...commands.map((command) => `${command}; echo "[$?]"; echo '####'`)].join("\n");
  const expected = runInBash(script).stdout.split("####\n");
  const shell = await createShell();
  const { stdout, stderr } = await shell.run(script);
  await shell.close();
  const actual = stdout.split("####\n");
  assert.equal(expected.length, commands.length + 1, "real bash did not finish");
  assert.equal(actual.length, expected.length, stderr.slice(-500));
  const differences = commands
    .map((command, index) => ({ command, bash: expected[index], ours: actual[index] }))
    .filter(({ bash, ours }) => bash !== ours)
    .map((difference) => JSON.stringify(difference));
  assert.equal(differences.length, 0, differences.slice(0, 10).join("\n"));
}
