import type { Heap } from "./heap.js";

/** C's `qsort`. The build's own is a smoothsort, which makes `sort_by` and `group_by` twice as slow. */
export function qsort(heap: Heap, base: number, count: number, size: number, compare: Comparison): void {
  const order: number[] = [];
  for (let index = 0; index < count; index++) order.push(base + index * size);
  order.sort(compare);
  // Moves the items in place, one cycle of the permutation at a time.
  const { bytes } = heap;
  for (let first = 0; first < count; first++) {
    const start = base + first * size;
    if (order[first] === start) continue;
    const displaced = bytes.slice(start, start + size);
    for (let to = start, from = 0; from !== start; to = from) {
      const index = (to - base) / size;
      from = order[index] as number;
      order[index] = to;
      if (from === start) bytes.set(displaced, to);
      else bytes.copyWithin(to, from, from + size);
    }
  }
}

type Comparison = (leftAddress: number, rightAddress: number) => number;
