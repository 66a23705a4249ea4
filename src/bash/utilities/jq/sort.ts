import type { Heap } from "./heap.js";
import { stringKeysOf } from "./structs.js";

type Comparison = (leftAddress: number, rightAddress: number) => number;
type InOrder = (leftIndex: number, rightIndex: number) => boolean;

/** With this many items, reading string keys once is quicker than asking jq at each comparison. */
const fewestToDecode = 16;

/**
 * The `qsort` of jq's `sort`, as a merge sort. The build's own is a smoothsort, which makes `sort_by` and `group_by`
 * twice as slow. It splits as glibc's does, so keys that have no order (NaN) fall as in a native jq.
 */
export function sortItems(heap: Heap, base: number, count: number, size: number, compare: Comparison): void {
  const order: number[] = [];
  for (let index = 0; index < count; index++) order.push(index);
  const addressOf = (index: number): number => base + index * size;
  const keys = count >= fewestToDecode ? stringKeysOf(heap, order.map(addressOf)) : undefined;
  const isInOrder: InOrder = keys
    ? (left, right) => (keys[left] as string) <= (keys[right] as string)
    : (left, right) => compare(addressOf(left), addressOf(right)) <= 0;
  mergeSort(order.slice(), order, 0, count, isInOrder);
  // Moves the items in place, one cycle of the permutation at a time.
  const { bytes } = heap;
  const displaced = new Uint8Array(size);
  for (let first = 0; first < count; first++) {
    if (order[first] === first) continue;
    displaced.set(bytes.subarray(addressOf(first), addressOf(first + 1)));
    for (let to = first, from = -1; from !== first; to = from) {
      from = order[to] as number;
      order[to] = to;
      if (from === first) bytes.set(displaced, addressOf(to));
      else bytes.copyWithin(addressOf(to), addressOf(from), addressOf(from + 1));
    }
  }
}

/** Sorts a range that both arrays hold, into the second. */
function mergeSort(from: number[], to: number[], start: number, end: number, isInOrder: InOrder): void {
  if (end - start < 2) return;
  const middle = (start + end) >>> 1;
  mergeSort(to, from, start, middle, isInOrder);
  mergeSort(to, from, middle, end, isInOrder);
  for (let at = start, left = start, right = middle; at < end; at++) {
    const takesLeft = right === end || (left < middle && isInOrder(from[left] as number, from[right] as number));
    to[at] = from[takesLeft ? left++ : right++] as number;
  }
}
