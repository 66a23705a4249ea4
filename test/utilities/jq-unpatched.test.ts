// Our patched jq against jq-wasm's binary as it is published, run by that package's own host.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { loadJq } from "jq-wasm";
import { patchedJq } from "../support/jq-machine.js";
import { type JqCall, jqCalls } from "../support/jq-programs.js";

const [ours, onWorker, unpatched] = [patchedJq(), patchedJq(false), await loadJq()];
const builtins: string[] = JSON.parse(unpatched.raw("1", "builtins").stdout);

function compare({ flags, filter, input }: JqCall) {
  const { stdout, stderr, exitCode } = unpatched.raw(input, filter, flags);
  const [result, workerResult] = [ours, onWorker].map((jq) => jq([...flags, filter, "/dev/stdin"], input));
  assert.deepEqual(workerResult, result, filter);
  // That host trims what jq wrote.
  assert.deepEqual(
    { filter, flags, input, stdout: result.stdout.trim(), stderr: result.stderr.trim(), status: result.status },
    { filter, flags, input, stdout: stdout.trim(), stderr: stderr.trim(), status: exitCode },
  );
  return exitCode;
}

test("seeded programs, valid and not, give the same output, errors and status", () => {
  const { JQ_SEED = 1, JQ_CALLS = 600 } = process.env;
  const statuses = jqCalls(builtins, Number(JQ_SEED), Number(JQ_CALLS)).map(compare);
  for (const status of [0, 3, 5]) assert.ok(statuses.filter((other) => other === status).length > 20, `${status}`);
});

test("so does each builtin when it is the only one named", () => {
  for (const builtin of builtins) {
    const [name, arity] = builtin.split("/");
    const call = arity === "0" ? name : `${name}(${new Array(Number(arity)).fill(".").join(";")})`;
    compare({ flags: ["--debug-dump-disasm"], filter: `if . then ${call} else 1 end`, input: "null" });
  }
});

test("so do the cases that each patch is nearest to", () => {
  const filters = [
    ...["map(_ * 2)", "_", "_(1)", "_plus(1; 2)", "builtins", "def builtins: 1; builtins", "$__prog_args"],
    `${"def f: 1; ".repeat(4200)} map(f)`,
    'reduce range(40) as $n ({}; .["k\\($n * 7 % 23)"] = $n | del(.["k\\($n % 5)"]))',
    '[range(100) | {key: "k\\(. * 37 % 100)", value: .}] | from_entries | ., keys',
    '[range(99) | if . == 50 then 1 else "\\(. % 7)" end] | sort, unique',
    "[range(99)] | .[3:9] as $part | ($part + [1]), ($part | .[7] = 1), [$part[], $part[-1, 6, 99]], (.[:2] | . + [0]), length",
    // Each backtracks often enough for jq_next to be entered again on the way.
    '[range(5000) | try (if . % 7 == 0 then error("\\(.)") end) catch length] | add',
    "[label $out | range(9000) | if . > 4321 then break $out end] | length",
    "[range(3000) | [.]] | [path(..)], (.[][] |= . + 1) | .[-1]",
    "reduce range(3000) as $n (0; . + ([$n] as {a: $m} ?// [$m] | $m)), first(range(1e4) | select(. > 2500)), error",
    '1425599507 | todate, strftime("%a %A %b %B %d %e %H %I %j %m %M %p %S %u %y %Y %F %T %%")',
  ];
  for (const filter of filters) compare({ flags: ["-c"], filter, input: "[1,2,3]" });
});

test("so do strings of every length and kind in the input, and the places of their errors", () => {
  const pieces = ["plain text", "é€😀", "\\n", '\\"', "\\\\", "\\u00e9", "x".repeat(250), "y".repeat(4090)];
  const faults = ["\n", "\t", "\x1e", "\x7f", '"', "\\q", "\\"];
  const text = fc.array(fc.constantFrom(...pieces, ...pieces, ...pieces, ...faults)).map((list) => list.join(""));
  const flags = fc.constantFrom(["-c"], ["-c", "--stream"], ["-c", "--seq"]);
  for (const [key, value, chosen] of fc.sample(fc.tuple(text, text, flags), { seed: 1, numRuns: 200 })) {
    const json = `{"${key}": ["${value}"]}`;
    compare({
      flags: chosen,
      filter: "., input_line_number",
      input: chosen.includes("--seq") ? `\x1e${json}\n` : json,
    });
    compare({ flags: ["-c"], filter: "fromjson", input: JSON.stringify(json) });
  }
});

test("bytes that are not UTF-8 are replaced wherever they stand", () => {
  const input = Buffer.from('"\xff" "a\xff" "a\xc3\xa9b\xc3" "\xc3\xa9"', "latin1");
  assert.equal(ours(["-a", "."], input).stdout, '"\\ufffd"\n"a\\ufffd"\n"a\\u00e9b\\ufffd"\n"\\u00e9"\n');
});
