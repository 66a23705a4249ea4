import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { align } from "../../src/bash/utilities/diff/align.js";

const kinds = 6;
const file = fc.int32Array({ min: 0, max: kinds - 1, maxLength: 40, size: "max" });
const kept = (lines, marks) => [...lines].filter((_, index) => !marks[index]);

function longestCommonLength(a, b) {
  let row = new Array(b.length + 1).fill(0);
  for (const line of a) {
    const next = [0];
    for (const [at, other] of b.entries()) next.push(line === other ? row[at] + 1 : Math.max(row[at + 1], next[at]));
    row = next;
  }
  return row[b.length];
}

test("the unchanged lines are the same in both files, and as many as can be", () => {
  const property = fc.property(file, file, (a, b) => {
    const [removed, added] = align({ a, b });
    assert.deepEqual(kept(a, removed), kept(b, added));
    assert.equal(kept(a, removed).length, longestCommonLength(a, b));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
