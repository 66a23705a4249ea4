import { type DataValue, toJson } from "./value.js";

export type Splice = [start: number, end: number, text: string];

export const isSame = (a: DataValue | undefined, b: DataValue | undefined): boolean =>
  a === undefined || b === undefined ? a === b : toJson(a) === toJson(b);

export function applySplices(text: string, splices: Splice[]): string {
  let at = 0;
  const parts = splices
    .toSorted((a, b) => a[0] - b[0] || a[1] - b[1])
    .map(([start, end, replacement]) => {
      const kept = text.slice(at, Math.max(at, start));
      at = Math.max(at, end);
      return kept + replacement;
    });
  return parts.join("") + text.slice(at);
}

export function endOfLine(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** The spaces before an offset, if nothing else is before it on its line. */
export function marginAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || text[start - 1] === "\n" ? text.slice(start, offset) : undefined;
}

/** What each old item became. If items were only deleted, the rest are matched by value, and otherwise by position. */
export function successors(old: DataValue[], fresh: DataValue[]): (DataValue | undefined)[] {
  let next = 0;
  const kept = old.map((item) => (isSame(item, fresh[next]) ? fresh[next++] : undefined));
  return fresh.length < old.length && next === fresh.length ? kept : old.map((_, index) => fresh[index]);
}
