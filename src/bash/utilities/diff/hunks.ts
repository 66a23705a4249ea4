import type { Change, Comparison, DiffLines } from "./changes.js";

/** Changes that are shown together, and the lines that they span with their context. */
interface Hunk extends Omit<Change, "ignored"> {
  changes: Change[];
}

export function* normalFormat({ a, b, changes }: Comparison): Generator<string> {
  for (const { aStart, aEnd, bStart, bEnd, ignored } of changes) {
    if (ignored) continue;
    const letter = aStart === aEnd ? "a" : bStart === bEnd ? "d" : "c";
    yield `${firstToLast(aStart, aEnd)}${letter}${firstToLast(bStart, bEnd)}\n`;
    yield* marked("< ", a, aStart, aEnd);
    if (letter === "c") yield "---\n";
    yield* marked("> ", b, bStart, bEnd);
  }
}

export function* unifiedFormat(comparison: Comparison, titles: string[], context: number): Generator<string> {
  const { a, b } = comparison;
  yield `--- ${titles[0]}\n+++ ${titles[1]}\n`;
  for (const hunk of hunks(comparison, context)) {
    yield `@@ -${firstAndCount(hunk.aStart, hunk.aEnd)} +${firstAndCount(hunk.bStart, hunk.bEnd)} @@\n`;
    let next = hunk.aStart;
    for (const { aStart, aEnd, bStart, bEnd } of hunk.changes) {
      yield* marked(" ", a, next, aStart);
      yield* marked("-", a, aStart, aEnd);
      yield* marked("+", b, bStart, bEnd);
      next = aEnd;
    }
    yield* marked(" ", a, next, hunk.aEnd);
  }
}

export function* contextFormat(comparison: Comparison, titles: string[], context: number): Generator<string> {
  yield `*** ${titles[0]}\n--- ${titles[1]}\n`;
  for (const hunk of hunks(comparison, context)) {
    yield `***************\n*** ${firstToLast(hunk.aStart, hunk.aEnd)} ****\n`;
    yield* contextHalf(comparison.a, hunk, "a", "- ");
    yield `--- ${firstToLast(hunk.bStart, hunk.bEnd)} ----\n`;
    yield* contextHalf(comparison.b, hunk, "b", "+ ");
  }
}

function* contextHalf(lines: DiffLines, hunk: Hunk, side: "a" | "b", loneMark: string): Generator<string> {
  const [start, end] = side === "a" ? (["aStart", "aEnd"] as const) : (["bStart", "bEnd"] as const);
  if (hunk.changes.every((change) => change[start] === change[end])) return;
  let next = hunk[start];
  for (const change of hunk.changes) {
    const replaces = change.aStart < change.aEnd && change.bStart < change.bEnd;
    yield* marked("  ", lines, next, change[start]);
    yield* marked(replaces ? "! " : loneMark, lines, change[start], change[end]);
    next = change[end];
  }
  yield* marked("  ", lines, next, hunk[end]);
}

function* hunks({ a, b, changes }: Comparison, context: number): Generator<Hunk> {
  let group: Change[] = [];
  for (const [index, change] of changes.entries()) {
    group.push(change);
    const next = changes[index + 1];
    if (next && next.aStart - change.aEnd < (next.ignored ? context : 2 * context + 1)) continue;
    const [first = change] = group;
    if (group.some(({ ignored }) => !ignored)) {
      yield {
        aStart: Math.max(0, first.aStart - context),
        bStart: Math.max(0, first.bStart - context),
        aEnd: Math.min(a.length, change.aEnd + context),
        bEnd: Math.min(b.length, change.bEnd + context),
        changes: group,
      };
    }
    group = [];
  }
}

function* marked(mark: string, lines: DiffLines, start: number, end: number): Generator<string> {
  for (let index = start; index < end; index++) {
    const line = lines[index] as string;
    yield line.endsWith("\n") ? mark + line : `${mark}${line}\n\\ No newline at end of file\n`;
  }
}

/** An empty range is named by the line before it. */
function firstToLast(start: number, end: number): string {
  return end - start > 1 ? `${start + 1},${end}` : `${end}`;
}

function firstAndCount(start: number, end: number): string {
  return end - start === 1 ? `${end}` : `${Math.min(start + 1, end)},${end - start}`;
}
