import assert from "node:assert/strict";
import { test } from "node:test";
import { Analysis } from "../../src/bash/pattern/analysis.js";
import { directSteps } from "../../src/bash/pattern/guarded.js";
import { parseRegex } from "../../src/bash/pattern/parse.js";
import { compileRegex, type Dialect, escapeRegex } from "../../src/bash/pattern/regex.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { UsageError } from "../../src/bash/runtime/errors.js";

const budget = new Budget();
const extended = (source: string) => compileRegex(source, { dialect: "extended" });
const boundOf = (source: string, length: number) =>
  new Analysis(parseRegex([source], { dialect: "extended" }).tree).bound(length);

const matches: [Dialect, pattern: string, text: string, groups: (string | undefined)[]][] = [
  ["extended", "(a|ab)(c|bcd)?", "abcd", ["abcd", "a", "bcd"]],
  ["extended", "a*(ab)?", "aab", ["aab", "ab"]],
  ["extended", "(a)|(b)", "b", ["b", undefined, "b"]],
  ["extended", "((a)|b)*", "ab", ["ab", "b", "a"]],
  ["extended", "[\\w]+", "aw\\", ["w\\"]],
  ["extended", "a{,2}b{", "aaab{", ["aab{"]],
  ["extended", "(x)?[ab]\\1", "b xax", ["xax", "x"]],
  ["extended", "^.$", "😀", ["😀"]],
  ["basic", "*a^$\\(b\\)\\1", "*a^$bb", ["*a^$bb", "b"]],
  ["awk", "[\\]\\t]+\\/\\y\\101", "]\t/A", ["]\t/A"]],
  ["perl", "a|ab", "ab", ["a"]],
  ["perl", "(?>a+)(?<n>b)\\k<n>", "aabb", ["aabb", "b"]],
  ["perl", "(?x) a (?i: b ) c # note", "aBC aBc", ["aBc"]],
  ["perl", "\\Qa.b\\E\\K\\p{Greek}+", "a.bαβ", ["αβ"]],
  ["fixed", "a.*", "ab a.*", ["a.*"]],
];

for (const [dialect, pattern, text, groups] of matches) {
  test(`${dialect} ${pattern}`, async () => {
    const match = await compileRegex(pattern, { dialect }).exec(text, budget);
    assert.deepEqual([...(match?.groups ?? [])], groups);
  });
}

test("faults are named", () => {
  const faults: [Dialect, string, RegExp][] = [
    ["extended", "(a", /Unmatched \(/],
    ["basic", "a\\)", /Unmatched \\\)/],
    ["basic", "[a", /Unmatched \[/],
    ["basic", "[z-a]", /Invalid range end/],
    ["basic", "[[:foo:]]", /class name/],
    ["basic", "\\1", /back reference/],
    ["extended", "a{99999}", /too big/],
    ["extended", "(".repeat(500), /nested/],
    ["extended", `a${"*".repeat(500)}`, /nested/],
    ["extended", "a".repeat(300_000), /longer than/],
    ["perl", "(a(?1))", /unsupported group/],
  ];
  for (const [dialect, pattern, message] of faults) {
    assert.throws(
      () => compileRegex(pattern, { dialect }),
      (error) => error instanceof UsageError && message.test(error.message),
    );
  }
});

test("group offsets are given on request", async () => {
  const match = await compileRegex("(a)(x)?(b)", { dialect: "awk", offsets: true }).exec("cab", budget);
  assert.deepEqual(match?.starts, [1, 1, undefined, 2]);
});

test("an escaped text matches itself", async () => {
  const text = "a.*+?^$()[]{}|\\";
  assert.equal((await extended(escapeRegex(text)).exec(`x${text}`, budget))?.start, 1);
});

test("everyday patterns on everyday lines need no guard", () => {
  const everyday = [
    "^[a-z0-9._]+@[a-z0-9.-]+\\.[a-z]{2,}$",
    "([0-9]{1,3}\\.){3}[0-9]{1,3}",
    '.*"id":"([^"]*)".*',
    "^ +| +$",
    "(ERROR|WARN|WARNING).*timeout",
    '"([^"\\]|\\\\.)*"',
    "^(.*)/(.*)$",
  ];
  for (const source of everyday) assert.ok(boundOf(source, 120) <= directSteps, source);
});

test("patterns that blow up are guarded", () => {
  for (const source of [
    "(a*)*b",
    "(a|a)*b",
    "(a|aa)+b",
    "(a?){30}a{30}",
    "(a+a+)+b",
    `${"(|)".repeat(40)}b`,
    "a*a*a*a*a*a*a*a*b",
  ]) {
    assert.ok(boundOf(source, 60) > directSteps, source);
  }
});

test("a pattern that blows up still gets its answer", async () => {
  assert.equal(await extended("(a*)*b").test("a".repeat(60), budget), false);
  const [match] = await extended("(a*)*b|(c)").matchAll(`${"a".repeat(150_000)}c`, budget);
  assert.deepEqual(match, { start: 150_000, end: 150_001, groups: ["c", undefined, "c"] });
});

test("one that no engine can finish ends with the budget", async () => {
  const brief = new Budget(200);
  await assert.rejects(async () => extended("(a*)*\\1b").test("a".repeat(200), brief), { kind: "timeout" });
  brief.close();
});

test("an overflow of the native stack is an error, never a miss", async () => {
  const regex = compileRegex("^(?:(a)(b?)(c?)(d?)|b)*(?=c)", { dialect: "perl" });
  await assert.rejects(async () => regex.test(`${"a".repeat(5_000_000)}c`, budget), /backtracks too deeply/);
});

test("a pattern too large for the native engine is still matched", async () => {
  const text = "ab".repeat(17_000);
  assert.equal(await extended(`^${text}`).test(text, budget), true);
});
