import { EditSearch } from "./myers.js";

/** Two files, each line given as a number that equal lines share. The numbers are below `kinds`. */
export interface Problem {
  a: Int32Array;
  b: Int32Array;
  kinds: number;
  minimal: boolean;
}

/** For each file, 1 at every line that has changed. */
export type Marks = [removed: Uint8Array, added: Uint8Array];

/** Finds the changed lines, choosing as GNU diff does where there is a choice. */
export function align({ a, b, kinds, minimal }: Problem): Marks {
  const removed = minimal ? new Uint8Array(a.length) : hopelessLines(a, b, kinds);
  const added = minimal ? new Uint8Array(b.length) : hopelessLines(b, a, kinds);
  const search = new EditSearch(unmarked(a, removed), unmarked(b, added), minimal);
  fillGaps(removed, search.removed);
  fillGaps(added, search.added);
  slideChanges(a, removed, added);
  slideChanges(b, added, removed);
  return [removed, added];
}

function unmarked(lines: Int32Array, marks: Uint8Array): Int32Array {
  return lines.filter((_, index) => marks[index] === 0);
}

function fillGaps(marks: Uint8Array, gapMarks: Uint8Array): void {
  for (let at = 0, gap = 0; at < marks.length; at++) if (marks[at] === 0) marks[at] = gapMarks[gap++] as number;
}

const absent = 1;
const frequent = 2;

/**
 * Marks the lines that the other file lacks, which makes wholly different files quick. Frequent lines,
 * such as a lone brace, count as changed too where they lie deep among those.
 */
function hopelessLines(lines: Int32Array, other: Int32Array, kinds: number): Uint8Array {
  const counts = new Int32Array(kinds);
  for (const line of other) counts[line] = (counts[line] as number) + 1;
  const many = 5 * roughRoot(lines.length >> 6);
  const marks = new Uint8Array(lines.length).map((_, index) => {
    const count = counts[lines[index] as number] as number;
    return count === 0 ? absent : count > many ? frequent : 0;
  });
  for (let start = 0; start < marks.length; ) {
    if (marks[start] !== absent) {
      marks[start++] = 0;
      continue;
    }
    let end = start;
    while (marks[end]) end++;
    while (marks[end - 1] === frequent) end--;
    if (end - start > 2) reprieveFrequent(marks.subarray(start, end));
    start = end;
  }
  return marks.map((mark) => Math.min(mark, 1));
}

/** The largest power of two whose square is at most `value`, and at least 1. */
function roughRoot(value: number): number {
  return 1 << (Math.max(0, 31 - Math.clz32(value)) >> 1);
}

/** Unmarks a run's frequent lines if they are many, stand together, or are near one of its ends. */
function reprieveFrequent(run: Uint8Array): void {
  const areMany = 4 * run.reduce((sum, mark) => sum + Number(mark === frequent), 0) > run.length;
  const longestKept = areMany ? 0 : roughRoot(run.length >> 2);
  for (let start = run.indexOf(frequent); start >= 0; ) {
    const end = run.indexOf(absent, start);
    if (end - start > longestKept) run.fill(0, start, end);
    start = run.indexOf(frequent, end);
  }
  for (const step of [1, -1]) {
    for (let depth = 0, streak = 0; depth < run.length && streak < 3; depth++) {
      const at = step > 0 ? depth : run.length - 1 - depth;
      if (run[at] !== absent) run[at] = streak = 0;
      else if (depth >= 8) break;
      else streak++;
    }
  }
}

/**
 * A run of changes can slide where the line that it uncovers equals the one that it covers. Each is slid
 * to join its neighbours, then left where it faces a change in the other file, or else as late as can be.
 */
function slideChanges(lines: Int32Array, marks: Uint8Array, otherMarks: Uint8Array): void {
  let start = 0;
  let end = 0;
  /** The unchanged line of the other file that matches line `end`. */
  let facing = 0;
  const faceNext = (): boolean => {
    const from = facing;
    while (otherMarks[facing]) facing++;
    return facing > from;
  };
  const slideUp = (): void => {
    marks[--start] = 1;
    marks[--end] = 0;
    do facing--;
    while (otherMarks[facing]);
  };
  for (;;) {
    for (; end < lines.length && !marks[end]; end++, facing++) faceNext();
    if (end === lines.length) return;
    start = end;
    while (marks[end]) end++;
    faceNext();
    let bestEnd = lines.length;
    for (let length = 0; length !== end - start; ) {
      length = end - start;
      while (start > 0 && lines[start - 1] === lines[end - 1]) {
        slideUp();
        while (marks[start - 1]) start--;
      }
      bestEnd = otherMarks[facing - 1] ? end : lines.length;
      while (end < lines.length && lines[start] === lines[end]) {
        marks[start++] = 0;
        marks[end] = 1;
        while (marks[end]) end++;
        facing++;
        if (faceNext()) bestEnd = end;
      }
    }
    while (bestEnd < end) slideUp();
  }
}
