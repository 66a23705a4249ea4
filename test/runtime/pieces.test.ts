import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { decodeInTurns, quoteInTurns } from "../../src/bash/io/long-quoting.js";
import { joinedInTurns, sliceInTurns } from "../../src/bash/io/pieces.js";
import { Budget } from "../../src/bash/runtime/budget.js";
import { decodeEscapes } from "../../src/bash/text/escapes.js";
import {
  byteLength,
  charLength,
  compareText,
  fromBytes,
  joinRawBytes,
  pieceSize,
  sliceChars,
  toBytes,
} from "../../src/bash/text/text.js";
import { testCases } from "../support/cases.js";

const budget = new Budget();
const seeded = { seed: 15, numRuns: 120 };

/** Checks a short text that lies across the first cut of a long one. */
function acrossTheCut(tokens: string[], check: (padding: string, text: string) => Promise<void>) {
  const texts = fc.array(fc.constantFrom(...tokens), { minLength: 8, maxLength: 14 }).map((parts) => parts.join(""));
  const property = fc.asyncProperty(texts, fc.nat(7), (text, before) => check("z".repeat(pieceSize - before), text));
  return fc.assert(property, seeded);
}

test("no cut splits an escape", async () => {
  for (const style of ["ansi-c", "format", "echo", "argument"] as const) {
    await acrossTheCut(
      ["\\", "\\", "\\c", "\\x", "\\U0001f600", "\\303\\251", "0", "4", "n", "😀"],
      async (pad, text) => {
        const short = decodeEscapes(text, style);
        const long = await decodeInTurns(pad + text, style, budget);
        assert.deepEqual({ ...long, text: long.text.slice(pad.length) }, short);
      },
    );
  }
});

test("quoting sees the character before a cut, and chooses one style for all pieces", () =>
  acrossTheCut(["~", ":", "=", "#", "'", "a", "😀", "~", ":", "\n"], async (pad, text) => {
    for (const style of ["single", "double", "backslash"] as const) {
      const long = await quoteInTurns(pad + text, style, budget);
      assert.equal(long.replace(/z+/, "z"), await quoteInTurns(`z${text}`, style, budget));
    }
  }));

const rawBytes = ["\udcc3", "\udca9", "\udcf0\udc9f\udc98", "\udc80", "\udce2\udc82", "\udced\udca0", "😀", "a"];

test("raw bytes that form a character are joined across a cut", () =>
  acrossTheCut(rawBytes, async (pad, text) => {
    const joined = fromBytes(toBytes(text));
    assert.equal(joinRawBytes(text), joined);
    assert.equal(joinRawBytes(pad + text).slice(pad.length), joined);
    assert.equal((await joinedInTurns(pad + text, budget)).slice(pad.length), joined);
    assert.equal(byteLength(text), toBytes(text).length);
  }));

test("long texts are sliced by characters and compared by bytes", () =>
  acrossTheCut(["😀", "a", "\uffee", "😁"], async (pad, text) => {
    assert.equal(
      await sliceInTurns(pad + text, pad.length + 2, pad.length + 7, budget),
      [...text].slice(2, 7).join(""),
    );
    assert.equal(charLength(pad + text), pad.length + [...text].length);
    assert.equal(sliceChars(text + pad + text, [...text].length + pad.length), text);
    const other = [...text].with(5, "😀").join("");
    assert.equal(compareText(pad + text, pad + other), Buffer.compare(toBytes(text), toBytes(other)));
  }));

testCases("values longer than a piece", [
  { script: `x=$(yes "a'b" | head -c 400000); printf %q "$x" | wc -c`, stdout: "600001\n" },
  { script: `x=$(yes 'a"$b' | head -c 400000 | tr -d '\\n'); declare -p x | wc -c`, stdout: "480016\n" },
  { script: "x=$(yes '\\t' | head -n 90000 | tr -d '\\n'); echo -ne \"$x\" | wc -c", stdout: "90000\n" },
  { script: "x=$(printf '%70000s'); y=a; y=${y/a/&$x\\&&}; echo ${#y} ${y: -2}", stdout: "70003 &a\n" },
  {
    script: "{ printf '%1500000s' | tr ' ' a; echo ' b'; echo xb; } | grep -ob '[ab]' | tail -n 3",
    stdout: "1499999:a\n1500001:b\n1500004:b\n",
  },
  { script: "printf '%1500000s\\n' é | sed 's/ /ab/g' | wc -m", stdout: "2999998\n" },
  { script: `x=$(yes '[a*\\(+(' | head -c 200000); [[ $x == "$x" && a$x == a"\${x:0:70000}"* && $x != *"$x"z ]]` },
  { script: `printf '%70000s\\n' ß | tr ' ' a | awk '{print toupper($0)}' | tail -c 5`, stdout: "AAß\n" },
  { script: `printf '"a%140000s",b\\n' | tr ' ' '"' | awk --csv '{print length($1), $2}'`, stdout: "70001 b\n" },
  {
    script: "basename \"$(printf '%2000000s')\"",
    status: 126,
    stderr: /Argument list too long.*\nNothing was done/,
  },
]);
