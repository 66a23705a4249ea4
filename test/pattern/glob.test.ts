import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { compileGlob, escapeGlob, hasGlobSyntax } from "../../src/bash/pattern/glob.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { assertSameAsBash, joined, quote, sample, withGnu } from "./support.js";

const budget = new Budget();
const plain = fc.constantFrom("a", "b", "a", "/", "*", "\\*", "é");
const single = fc.oneof(plain, fc.constantFrom("?", "[ab]", "[!a]", "[[:alpha:]]", "[]a]", "[a-c]"));
const list = fc
  .tuple(fc.constantFrom(..."?*+@!"), joined(joined(fc.constantFrom("a", "b", "?", "[ab]"), 1, 2), 1, 2, "|"))
  .map(([operator, body]) => `${operator}(${body})`);
const texts = joined(fc.constantFrom(..."aaabb/*é"), 0, 7);
const simpleGlobs = fc.oneof(joined(plain, 1, 4), joined(single, 1, 4));
const listGlobs = joined(fc.oneof(fc.constantFrom("a", "b", "[ab]"), list), 1, 3);

test("globs match and cut as in bash", withGnu, () => {
  const common = '[[ $x == $p ]]; echo "$? ${x#$p} ${x##$p} ${x%$p} ${x%%$p}"';
  const run = (globs: fc.Arbitrary<string>, body: string) =>
    sample(fc.tuple(globs, texts), 300).map(([glob, text]) => `p=${quote(glob)} x=${quote(text)}; ${body}`);
  // To save time bash guesses at a pattern's length and ends before it replaces, and guesses wrong for these.
  const replaceable = simpleGlobs.filter((glob) => !/\[\]|\\\*$/.test(glob));
  return assertSameAsBash("shopt -s extglob", [
    ...run(fc.oneof(simpleGlobs, listGlobs), common),
    ...run(replaceable, 'echo "${x/$p/-} ${x//$p/-}"'),
  ]);
});

test("prefixes, suffixes and finds agree with whole matches", async () => {
  for (const [pattern, text] of sample(fc.tuple(joined(fc.oneof(single, list), 1, 3), texts), 500)) {
    const glob = compileGlob(pattern);
    const fitting = async (cut: (at: number) => string) => {
      const positions = [];
      for (let at = 0; at <= text.length; at++) if (await glob.test(cut(at), budget)) positions.push(at);
      return positions;
    };
    const ends = await fitting((at) => text.slice(0, at));
    const starts = await fitting((at) => text.slice(at));
    const [first] = await glob.find(text, true, budget);
    assert.deepEqual(
      [
        await glob.matchPrefix(text, false, budget),
        await glob.matchPrefix(text, true, budget),
        await glob.matchSuffix(text, false, budget),
        await glob.matchSuffix(text, true, budget),
        first?.start === 0 ? first.end : -1,
      ],
      [ends[0], ends.at(-1), starts.at(-1), starts[0], ends.at(-1)].map((at) => at ?? -1),
      `${pattern} on ${text}`,
    );
  }
});

test("an escaped text matches only itself", async () => {
  for (const text of sample(joined(fc.constantFrom(..."a*?[]()|!@+\\-😀"), 0, 8), 200)) {
    const pattern = escapeGlob(text);
    assert.equal(hasGlobSyntax(pattern), false, pattern);
    assert.equal(await compileGlob(pattern).test(text, budget), true, pattern);
    assert.equal(await compileGlob(`@(${pattern})`).test(`${text}a`, budget), false, pattern);
  }
});

test("what is not closed is plain", async () => {
  for (const text of ["[a", "a[", "@(a", "[[:alpha:", "a\\"])
    assert.equal(await compileGlob(text).test(text, budget), true, text);
  assert.deepEqual(["[a", "a]", "[a]", "a*", "+(a)", "a+"].map(hasGlobSyntax), [false, false, true, true, true, false]);
});

test("case can be ignored", async () => {
  assert.equal(await compileGlob("É*.[t]xt", { ignoreCase: true }).test("éa.TXT", budget), true);
});

test("plain pieces are found across the windows of a long text", async () => {
  for (const at of [0, 65_535, 65_536, 134_463, 134_464, 199_998]) {
    const text = `${"-".repeat(at)}ab`.padEnd(200_000, "-");
    assert.equal(await compileGlob("*ab").matchPrefix(text, false, budget), at + 2);
    assert.equal(await compileGlob("ab*").matchSuffix(text, false, budget), at);
  }
});

test("near misses end with an answer", async () => {
  const text = "a".repeat(5000);
  for (const pattern of [`${"*a".repeat(20)}*b*`, `${"*[a]".repeat(20)}b`, "+(+(a|aa))b", "!(*a)b"]) {
    assert.equal(await compileGlob(pattern).test(text, budget), false, pattern);
  }
});
