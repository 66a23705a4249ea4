// Random formats, awk expressions and bc sums, each batch run once here and once by the real tool.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { runInBash } from "../support/bash.js";

const seed = Number(process.env.MCPSH_SEED ?? 1);
const pick = (words: string) => fc.constantFrom(...words.split(" "));
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((pieces) => pieces.join(""));
const spaced = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((pieces) => pieces.join(" "));

/** Each sample prints one line. The test is skipped where `probe` fails in the host's bash. */
function agrees(title: string, probe: string, arbitrary: fc.Arbitrary<string>, script: (samples: string[]) => string) {
  test(title, { skip: runInBash(probe).status !== 0 && `the host fails: ${probe}` }, async () => {
    const samples = fc.sample(arbitrary, { seed, numRuns: 400 });
    const expected = runInBash(script(samples)).stdout.split("\n");
    assert.equal(expected.length, samples.length + 1);
    const shell = await createShell();
    const actual = (await shell.run(script(samples))).stdout.split("\n");
    await shell.close();
    for (const [line, sample] of samples.entries()) assert.equal(actual[line], expected[line], sample);
  });
}

const sizes = joined(
  fc.subarray([..."-+ 0#"]).map((flags) => flags.join("")),
  fc.constantFrom("", "1", "8", "25"),
  fc.constantFrom("", ".", ".1", ".2", ".3", ".10", ".25"),
);
const whole = fc.oneof(fc.integer({ min: -20, max: 20 }), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)).map(String);
const decimal = joined(fc.integer({ min: -2000, max: 2000 }).map(String), pick(".0 .5 .25 .125 .005 .675 .9996 .1"));
const real = joined(decimal, fc.constantFrom("", "", "e-7", "e3", "e20"));
const formatWithValue = fc.oneof(
  joined(fc.constant("%"), sizes, pick("d i o u x X"), fc.constant(","), whole),
  joined(fc.constant("%"), sizes, pick("e E f g G"), fc.constant(","), real),
);
const hasGawk = "gawk --version | grep -q 'Awk 5\\.[4-9]'";

agrees(
  "printf converts numbers as bash does",
  "[[ $BASH_VERSION > 5 && $HOSTTYPE = x86_64 ]]",
  formatWithValue,
  (samples) => samples.map((sample) => `printf '${sample.replace(",", "\\n' ")}`).join("\n"),
);

agrees("awk's printf converts numbers as gawk does", hasGawk, formatWithValue, (samples) => {
  const statements = samples.map((sample) => `printf "${sample.replace(",", '\\n", ')}`);
  return `gawk 'BEGIN {${statements.join("\n")}}'`;
});

const { awkExpression } = fc.letrec<{ awkExpression: string; sum: string; term: string }>((tie) => ({
  term: fc.oneof(
    { maxDepth: 3 },
    pick('0 1 2 2.5 10 "" "a" "10" "9x" $1 $2 $3 $4 $5 $NF unset x a[1] a[$1] NF'),
    joined(pick("( (- (! length( int( (x= (x+= (a[1]="), tie("awkExpression"), fc.constant(")")),
    pick("(x++) (--x) ($1~/^1/) (1in\ta) substr($0,2,3) (-2^2) (2^-1)"),
  ),
  sum: fc.oneof(
    { maxDepth: 3 },
    tie("term"),
    spaced(tie("sum"), fc.constantFrom("+", "-", "*", "", "/ 4 +", "% 3 -"), tie("term")),
  ),
  awkExpression: fc.oneof(
    { maxDepth: 3 },
    tie("sum"),
    spaced(tie("sum"), pick("< <= == != >= >"), tie("sum")),
    spaced(tie("sum"), pick("&& ||"), tie("awkExpression")),
    spaced(tie("awkExpression"), fc.constant("?"), tie("sum"), fc.constant(":"), tie("awkExpression")),
  ),
}));

agrees("awk evaluates expressions as gawk does", hasGawk, awkExpression, (samples) => {
  const statements = samples.map((sample) => `x = 3; a[1] = $2; print (${sample})`);
  return `echo '10 9.0 abc 1e1' | gawk '{${statements.join("\n")}}'`;
});

const { calculation } = fc.letrec<{ calculation: string }>((tie) => ({
  calculation: fc.oneof(
    { maxDepth: 4 },
    decimal,
    spaced(tie("calculation"), pick("+ - *"), tie("calculation")),
    joined(pick("( -("), tie("calculation"), pick(") )/7 )/.03 )%2.5 )^2 )^3")),
    joined(pick("sqrt( l( e("), pick(".01 .5 2 3.75 20"), fc.constant(")")),
  ),
}));

agrees("bc calculates as GNU bc does", "bc --version | grep -q Free", calculation, (samples) => {
  const lines = samples.map((sample, index) => `scale = ${4 + (index % 20)}; ${sample}`);
  return `echo '${lines.join("\n")}' | BC_LINE_LENGTH=0 bc -l`;
});
