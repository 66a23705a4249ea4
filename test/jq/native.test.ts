// The built jq against a native jq 1.8, from MCPSH_GNU_BIN. JQ_TESTS may name the tests folder of jq's source.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { createShell } from "mcpsh";
import { type JqCall, jqCalls } from "../support/jq-programs.js";

const { MCPSH_GNU_BIN: bin = "", JQ_TESTS: testFolder, JQ_SEED = 2, JQ_CALLS = 900 } = process.env;
const skip = !bin && "set MCPSH_GNU_BIN to a folder with jq 1.8";
const shell = await createShell();
after(() => shell.close());

/** The last digits of maths functions depend on the C library. */
const rounded = (text: string) => text.replace(/\d+\.\d{12,}/g, (number) => Number(number).toPrecision(12));

/** After a parse error, we add a line on what the input looks like. */
const withoutHint = (stderr: string) => stderr.replace(/^The input .*\n(?![\s\S])/m, "");

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

async function compareAll(calls: JqCall[]) {
  const differences = [];
  for (const { flags, filter, input } of calls) {
    const args = [...flags, filter];
    const native = spawnSync(join(bin, "jq"), args, { input, encoding: "utf8", env: { HOME: "/none" } });
    const ours = await shell.run(`printf %s ${quoted(input)} | jq ${args.map(quoted).join(" ")}`);
    const expected = rounded(JSON.stringify([native.status, native.stdout, native.stderr]));
    const actual = rounded(JSON.stringify([ours.exitCode, ours.stdout, withoutHint(ours.stderr)]));
    if (expected !== actual) differences.push({ args, input, expected, actual });
  }
  assert.deepEqual(differences, []);
}

test("seeded programs", { skip }, async () => {
  // The C library of jq-wasm has no `gamma`.
  const builtins = JSON.parse((await shell.run(`jq -nc 'builtins - ["gamma/0"]'`)).stdout);
  await compareAll(jqCalls(builtins, Number(JQ_SEED), Number(JQ_CALLS)));
});

test("the examples of jq's manual", { skip }, async () => {
  const manual = readFileSync(join(bin, "../share/man/man1/jq.1"), "utf8").replace(/\\(.)/g, (_, letter) =>
    letter === "e" ? "\\" : letter,
  );
  const examples = [...manual.matchAll(/^jq '(.*)'\n {3}(.*)\n=>/gm)];
  assert.ok(examples.length > 200, `${examples.length} examples`);
  await compareAll(examples.map(([, filter, input]) => ({ flags: ["-c"], filter: ` ${filter}`, input })));
});

test("jq's own test cases", {
  skip: skip || (!testFolder && "set JQ_TESTS to the tests folder of jq's source"),
}, async (t) => {
  const folder = testFolder as string;
  const calls = readdirSync(folder)
    .filter((name) => name.endsWith(".test"))
    .flatMap((name) =>
      readFileSync(join(folder, name), "utf8")
        .replace(/^(#|%%FAIL).*\n/gm, "")
        .split(/\n\s*\n/),
    )
    .map((block) => block.trim().split("\n"))
    .filter((lines) => lines.length > 1)
    .map(([filter, input]) => ({ flags: ["-c"], filter: ` ${filter}`, input }));
  t.diagnostic(`${calls.length} cases`);
  await compareAll(calls);
});
