import type { Budget } from "../../runtime/budget.js";
import { sortIntoBuckets } from "../../runtime/sorting.js";
import { type Task, wait } from "../../runtime/task.js";
import { pieceSize, toByteString } from "../../text/text.js";
import type { AwkArray, AwkKey } from "./values.js";

const tableSizes = [13, 127, 1021, 8191, 16_381, 32_749, 65_497, 131_101, 262_147, 524_309, 1_048_583, 2_097_169];
/** Gawk's table grows when it holds this many keys for each bucket. */
const fullLoad = 11;

/**
 * The order of `for (key in array)` in gawk. An array that began with a numeric subscript lists its
 * other keys first, then the numbers in rising order; any other array goes by its hash table.
 */
export function* defaultOrder(array: AwkArray, budget: Budget): Task<AwkKey[]> {
  const keys = array.keys();
  if (!array.indexed) return yield* hashOrder(keys, budget);
  const texts = keys.filter((key) => typeof key === "string");
  const numbers = new Int32Array(keys.filter((key) => typeof key === "number")).sort();
  return (yield* hashOrder(texts, budget)).concat(Array.from(numbers));
}

/** Replays the insertions: a new key goes to the front of its bucket, and so does each one when the table grows. */
function* hashOrder(keys: AwkKey[], budget: Budget): Task<AwkKey[]> {
  if (keys.length < 2) return keys;
  const hashes = new Uint32Array(keys.length);
  const order = new Uint32Array(keys.length);
  for (let index = 0; index < keys.length; index++) {
    const text = String(keys[index]);
    hashes[index] = hash(text);
    order[index] = index;
    const turn = budget.spend(text.length);
    if (turn) yield turn;
  }
  for (const size of tableSizes) {
    const count = Math.min(keys.length, size * fullLoad - 1);
    sortIntoBuckets(order.subarray(0, count), hashes, size);
    yield* wait(budget.spend(count));
    if (count === keys.length) break;
  }
  return keys.map((_, position) => keys[order[position] as number] as AwkKey);
}

/** The sdbm hash of the text's bytes, which count as signed. */
function hash(text: string): number {
  const bytes = toByteString(text.slice(0, pieceSize));
  let code = 0;
  for (let at = 0; at < bytes.length; at++) code = (Math.imul(code, 65_599) + ((bytes.charCodeAt(at) << 24) >> 24)) | 0;
  return code;
}
