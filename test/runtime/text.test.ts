import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  byteLength,
  charLength,
  compareText,
  fromBytes,
  joinRawBytes,
  sliceChars,
  toBytes,
} from "../../src/bash/text/text.js";

const settings = { seed: 20270102, numRuns: 500 };
const text = fc.string({ unit: "binary" });
const bytes = fc
  .array(
    fc.oneof(
      text.map((value) => Buffer.from(value)),
      fc.uint8Array(),
    ),
  )
  .map((pieces) => Buffer.concat(pieces));

test("any bytes make the round trip, wherever they are cut", () => {
  const roundTrip = fc.property(bytes, fc.nat(40), (data, cut) => {
    const pieces = fromBytes(data.subarray(0, cut)) + fromBytes(data.subarray(cut));
    assert.deepEqual(toBytes(pieces), data);
    assert.equal(byteLength(pieces), data.length);
    assert.equal(joinRawBytes(pieces), fromBytes(data));
  });
  fc.assert(roundTrip, settings);
});

test("lengths and slices count characters", () => {
  const byCharacter = fc.property(text, fc.nat(8), fc.nat(8), (value, start, count) => {
    assert.equal(charLength(value), [...value].length);
    assert.equal(sliceChars(value, start, start + count), [...value].slice(start, start + count).join(""));
  });
  fc.assert(byCharacter, settings);
});

test("text sorts as its bytes do", () => {
  const byByte = fc.property(bytes, bytes, (left, right) => {
    assert.equal(compareText(fromBytes(left), fromBytes(right)), Buffer.compare(left, right));
  });
  fc.assert(byByte, settings);
});
