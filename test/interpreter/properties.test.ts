import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { StringMap } from "../../src/bash/interpreter/variables/string-map.js";
import { quoteInTurns } from "../../src/bash/io/long-quoting.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { backslashQuote, quoteIfNeeded, singleQuote } from "../../src/bash/text/quote.js";
import { createShell } from "../../src/index.js";
import { runInBash } from "../support/bash.js";
import { withShow } from "./show.js";

const seed = 20270102;
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
const awkward = textOf(..."ab '\"\\$`*?[]{}~#!&;|<>(),=:-\n\t\x01é", "🎉");

/** One run of each shell takes all the samples, a line each, so that the test is quick. */
async function agreesWithBash(lines: fc.Arbitrary<string>, setUp = "") {
  const samples = fc.sample(lines, { seed, numRuns: 400 });
  const script = withShow(`${setUp}\n${samples.map((line) => `${line}\nprintf '\\0'`).join("\n")}`);
  const ours = (await (await createShell()).run(script)).stdout.split("\0");
  const theirs = runInBash(script).stdout.split("\0");
  assert.equal(theirs.length, samples.length + 1);
  const compared = samples.map((sample, index) => ({ sample, ours: ours[index], bash: theirs[index] }));
  assert.deepEqual(compared.filter(({ ours, bash }) => ours !== bash).slice(0, 5), []);
}

test("every way of quoting reads back as the same text", async () => {
  const shell = await createShell();
  const doubleQuote = (text) => quoteInTurns(text, "double", new Budget());
  const quoting = fc.constantFrom(singleQuote, doubleQuote, backslashQuote, quoteIfNeeded);
  const readsBack = fc.asyncProperty(awkward, quoting, async (text, quote) => {
    assert.equal((await shell.run(`printf %s ${quote(text)}`)).stdout, text);
  });
  await fc.assert(readsBack, { seed, numRuns: 500 });
});

test("quoting is spelt as in bash", () =>
  agreesWithBash(awkward.map((text) => `x=${singleQuote(text)}; printf '%q ' "$x"; echo "\${x@Q}"; declare -p x`)));

test("words are split as in bash", () => {
  const piece = fc.constantFrom("$x", '"$x"', "$y", "$@", '"$@"', '"$*"', "w", '""', "${u:-$x}", '${x:+"$y"}');
  // In a word with "$@", bash drops a leading " :" that it otherwise reads as an empty field.
  const value = textOf(..."ab :,\n")
    .filter((text) => !/^ +:/.test(text))
    .map(singleQuote);
  const ifs = fc.constantFrom("$' \\t\\n'", ":", "': '", "''", ":,");
  const words = fc.tuple(ifs, value, value, fc.array(piece, { minLength: 1, maxLength: 3 }));
  return agreesWithBash(
    words.map(([separators, x, y, pieces]) => `IFS=${separators} x=${x} y=${y}; show ${pieces.join("")}`),
    "set -- 'p q' r",
  );
});

test("read splits as in bash", () => {
  const lines = fc.tuple(fc.constantFrom("' '", ":", "': '"), textOf(..."ab :").map(singleQuote));
  return agreesWithBash(
    lines.map(
      ([ifs, line]) =>
        `IFS=${ifs} read a b <<< ${line}; IFS=${ifs} read -a all <<< ${line}; show "$a" "$b" "\${all[@]}"`,
    ),
  );
});

test("patterns remove and replace as in bash", () => {
  const pattern = fc.array(fc.constantFrom("a", "b", "*", "?", "[ab]", "[!a]", "\\*", "é", "@(a|bb)", "+(b)"), {
    minLength: 1,
    maxLength: 3,
  });
  const operator = fc.constantFrom("#", "##", "%", "%%", "/", "//", "/#", "/%");
  const lines = fc.tuple(textOf(..."abc*é"), operator, pattern);
  return agreesWithBash(
    lines.map(
      ([text, sign, parts]) => `x='c${text}'; show "\${x${sign}${parts.join("")}${sign[0] === "/" ? "/[&]" : ""}}"`,
    ),
    "shopt -s extglob",
  );
});

test("braces expand as in bash", () => {
  const { word } = fc.letrec<{ word: string; group: string }>((tie) => ({
    word: fc
      .array(
        fc.oneof({ maxDepth: 2 }, fc.constantFrom("a", "'b,'", "{1..3}", "{05..1..2}", "{c..a}", "{x}"), tie("group")),
        {
          maxLength: 2,
        },
      )
      .map((parts) => parts.join("")),
    group: fc.array(tie("word"), { minLength: 2, maxLength: 3 }).map((words) => `{${words.join(",")}}`),
  }));
  return agreesWithBash(word.map((text) => `show _${text}`));
});

test("arithmetic is 64-bit and binds as in bash", () => {
  const operators = fc.constantFrom(..."+ - * / % & | ^ << >> < >= == != && || ,".split(" "));
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("0", "1", "7", "63", "x", "$x", "x++", "0x7fffffff", "9007199254740993", "9223372036854775807"),
      fc.tuple(tie("expression"), operators, tie("expression")).map((parts) => parts.join(" ")),
      fc.tuple(fc.constantFrom("-", "!", "~", ""), tie("expression")).map(([sign, inner]) => `${sign}(${inner})`),
      fc.tuple(tie("expression"), tie("expression")).map(([test, inner]) => `(${test} ? ${inner} : 3 ** 41)`),
    ),
  }));
  return agreesWithBash(expression.map((text) => `x=-5; echo $(( ${text} )) $x`));
});

test("a StringMap holds what a Map does, in the same order, and its clone is its own", () => {
  const key = fc
    .nat(60)
    .map((number) => (number < 3 ? `${"x".repeat(20_000)}${number}` : "é".repeat(number % 3) + number));
  const steps = fc.array(fc.tuple(key, fc.option(fc.string(), { freq: 3 })), { maxLength: 400, size: "max" });
  const entriesOf = (map) => [...map.keys()].map((name) => [name, map.get(name)]);
  const agrees = fc.property(steps, (changes) => {
    const [ours, expected] = [new StringMap(), new Map()];
    for (const [name, value] of changes) {
      for (const map of [ours, expected]) value === null ? map.delete(name) : map.set(name, value);
      assert.deepEqual([ours.size, ours.get(name)], [expected.size, expected.get(name)]);
    }
    const clone = ours.clone();
    assert.deepEqual(entriesOf(clone), entriesOf(expected));
    for (const [name] of changes) clone.set(name, "changed");
    assert.deepEqual(entriesOf(ours), entriesOf(expected));
  });
  fc.assert(agrees, { seed, numRuns: 50 });
});
