import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { LinearSearcher, NativeSearcher } from "../../src/bash/pattern/engines.js";
import { parseRegex } from "../../src/bash/pattern/parse.js";
import { compileRegex } from "../../src/bash/pattern/regex.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { assertSameAsBash, joined, quote, sample, withGnu } from "./support.js";

const atoms = ["a", "b", "a", "b", "c", ".", "é", " ", "[ab]", "[^a]", "\\w", "\\W", "\\s", "[[:upper:]]", "\\."];
const counts = ["", "", "", "*", "+", "?", "{2}", "{1,2}", "{0,2}"];

function patterns(quantifiers: string[], depth = 2): fc.Arbitrary<string> {
  const simple = fc.constantFrom(...atoms);
  const atom =
    depth === 0
      ? simple
      : fc.oneof(
          simple,
          simple,
          patterns(quantifiers, depth - 1).map((body) => `(${body})`),
        );
  const piece = fc.tuple(atom, fc.constantFrom(...quantifiers)).map((parts) => parts.join(""));
  return joined(joined(piece, 1, 3), 1, 2, "|");
}

const anchored = (body: fc.Arbitrary<string>, starts: string[], ends: string[]) =>
  fc.tuple(fc.constantFrom("", "", ...starts), body, fc.constantFrom("", "", ...ends)).map((parts) => parts.join(""));
const extended = anchored(patterns(counts), ["^"], ["$"]);
const toBasic = (pattern: string) => pattern.replace(/[(){}|+?]/g, "\\$&");
const lines = sample(joined(fc.constantFrom(..."aaabbbc .éB"), 0, 9), 12).slice(0, 12);
const setUp = `printf '%s\\n' ${lines.map(quote).join(" ")} > f`;

test("grep finds what GNU grep finds", withGnu, () => {
  const flags = fc.constantFrom("-on", "-on", "-oni", "-n", "-nx", "-nv", "-ob");
  const commands = sample(fc.tuple(flags, extended), 150).map(([flag, pattern], index) =>
    index % 2 ? `grep -E ${flag} ${quote(pattern)} f` : `grep ${flag} ${quote(toBasic(pattern))} f`,
  );
  return assertSameAsBash(setUp, commands);
});

test("sed replaces what GNU sed replaces", withGnu, () => {
  const commands = sample(fc.tuple(extended, fc.constantFrom("g", "", "2")), 100).map(
    ([pattern, flag]) => `sed -E ${quote(`s/${pattern}/<&>/${flag}`)} f`,
  );
  // GNU sed steps over one byte after an empty match, and so splits a longer character.
  return assertSameAsBash(setUp.replaceAll("é", "e"), commands);
});

test("Perl patterns match as in GNU grep", withGnu, () => {
  const perl = anchored(
    // No branch is empty: PCRE leaves a loop after an empty round, where the native engine tries another branch.
    patterns([...counts, "*?", "+?", "++", "?+"], 1).map((body) => body.replace(/[(|]/g, "$&.")),
    ["^", "(?i)", "\\b", "(?<=a)", "(?<!b)", "a\\K"],
    ["$", "\\b", "(?=b)", "(?!a)"],
  );
  const commands = sample(perl, 100).map((pattern) => `grep -onP ${quote(pattern.replace("[[:upper:]]", "\\h"))} f`);
  return assertSameAsBash(setUp.replaceAll("é", "e"), commands);
});

test("the native and the linear engine find the same matches", () => {
  for (const source of sample(anchored(patterns(counts), ["^", "\\<", "\\B"], ["$", "\\>", "\\b"]), 300)) {
    const pattern = parseRegex([source], { dialect: "extended" });
    const [native, linear] = [new NativeSearcher(pattern), new LinearSearcher(pattern)].map((searcher) =>
      lines.map((line) => searcher.matchAll(`${line}😀`).map(({ start, end }) => [start, end])),
    );
    assert.deepEqual(native, linear, source);
  }
});

test("a scan of a large block finds what a scan of each line finds", async () => {
  const edges = anchored(patterns(counts), ["^", "\\b", "\\B"], ["$", "\\b", "\\B"]);
  const looks = anchored(
    patterns(counts, 1),
    ["(?<=\\s)", "(?<!\\W)", "(?m)^", "\\A"],
    ["(?=\\s)", "(?![^a])", "\\Z", "\\z"],
  );
  const cases = [
    ...sample(edges, 100).map((source) => [source, "extended"] as const),
    ...sample(looks, 60).map((source) => [source, "perl"] as const),
  ];
  for (const [index, [source, dialect]] of cases.entries()) {
    const regex = compileRegex(source, { dialect });
    const some = index % 2 ? lines : lines.map((line) => line.replaceAll("é", "e"));
    const block = `${some.join("\n")}\n`.repeat(12).slice(0, index % 3 ? undefined : -1);
    for (const kind of ["matchingLines", "matchingParts"] as const) {
      const expected = [...block.matchAll(/.*\n|.+/g)].flatMap((line) =>
        regex.native.scan(kind, line[0], "\n").map((offset) => line.index + offset),
      );
      const fixed = (spans) => Array.from(spans).filter((_, at) => kind === "matchingParts" || at % 2 === 1);
      assert.deepEqual(fixed(regex.native.scan(kind, block, "\n")), fixed(expected), source);
      assert.deepEqual(fixed(await regex.scan(kind, block, "\n", new Budget())), fixed(expected), source);
    }
  }
});

test("a long list of strings finds what GNU grep finds", withGnu, () => {
  const padding = Array.from({ length: 200 }, (_, index) => `pad${index}`).join(" ");
  const words = fc.array(joined(fc.constantFrom(..."aabbcéB"), 1, 4), { minLength: 1, maxLength: 8 });
  const commands = sample(fc.tuple(words, fc.constantFrom("-n", "-on", "-oni", "-onw", "-nw", "-nx", "-nvx")), 60).map(
    ([list, flags]) => `printf '%s\\n' ${list.join(" ")} $pad > list; grep ${flags} -Ff list f`,
  );
  return assertSameAsBash(`${setUp}; pad='${padding}'`, commands);
});
