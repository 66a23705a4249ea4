import { diffArrays } from "diff";

/** Two files, each line given as a number that equal lines share. */
export interface NumberedLines {
  a: Int32Array;
  b: Int32Array;
}

/** For each file, 1 at every line that has changed. */
export type Marks = [removed: Uint8Array, added: Uint8Array];

/** A line of each file, by index, that are kept as the same line. */
type Pair = [inA: number, inB: number];

/** Finds the fewest lines that have changed. */
export function align({ a, b }: NumberedLines): Marks {
  const [removed, added]: Marks = [new Uint8Array(a.length).fill(1), new Uint8Array(b.length).fill(1)];
  for (const [inA, inB] of closeGaps(commonLines(a, b), a, b)) {
    removed[inA] = 0;
    added[inB] = 0;
  }
  return [removed, added];
}

/** Lines that one file alone has are left out of the search, which makes unrelated files quick. */
function commonLines(a: Int32Array, b: Int32Array): Pair[] {
  const sharedPlaces = (lines: Int32Array, other: Set<number>): number[] =>
    [...lines.keys()].filter((index) => other.has(lines[index] as number));
  const [placesInA, placesInB] = [sharedPlaces(a, new Set(b)), sharedPlaces(b, new Set(a))];
  const pairs: Pair[] = [];
  let [x, y] = [0, 0];
  const parts = diffArrays(
    placesInA.map((index) => a[index]),
    placesInB.map((index) => b[index]),
  );
  for (const { added, removed, count } of parts) {
    if (removed) x += count;
    else if (added) y += count;
    else for (const end = x + count; x < end; ) pairs.push([placesInA[x++] as number, placesInB[y++] as number]);
  }
  return pairs;
}

/**
 * Where a line repeats, a stretch of common lines can often be paired with a later copy, right before the
 * next stretch. That turns two changes into one, which is easier to read and is what people expect of diff.
 */
function closeGaps(pairs: Pair[], a: Int32Array, b: Int32Array): Pair[] {
  let next: Pair = [a.length, b.length];
  for (let end = pairs.length; end > 0; ) {
    let start = end - 1;
    while (start > 0 && touches(pairs[start - 1] as Pair, pairs[start] as Pair)) start--;
    const [lastInA, lastInB] = pairs[end - 1] as Pair;
    const [gapInA, gapInB] = [next[0] - lastInA - 1, next[1] - lastInB - 1];
    const stretch = pairs.slice(start, end);
    const followsChange = !touches([-1, -1], pairs[start] as Pair);
    const isOneSided = gapInA === 0 || gapInB === 0;
    if (followsChange && isOneSided && stretch.every(([inA, inB]) => a[inA + gapInA] === b[inB + gapInB])) {
      for (const pair of stretch) [pair[0], pair[1]] = [pair[0] + gapInA, pair[1] + gapInB];
    }
    next = pairs[start] as Pair;
    end = start;
  }
  return pairs;
}

function touches(first: Pair, second: Pair): boolean {
  return second[0] === first[0] + 1 && second[1] === first[1] + 1;
}
