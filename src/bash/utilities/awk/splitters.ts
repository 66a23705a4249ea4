import { mapPieces } from "../../io/pieces.js";
import type { Regex } from "../../pattern/regex.js";
import type { Budget } from "../../runtime/budget.js";
import { enforce, entryOverhead } from "../../runtime/limits.js";
import { type Task, wait } from "../../runtime/task.js";
import { type Cut, nextChar, pairBoundary, pieceSize, preview, sliceChars } from "../../text/text.js";
import { fatal } from "./values.js";

/** Where the fields of a text lie, as far as it has been scanned. */
export class FieldSpans {
  count = 0;
  /** Where the scan goes on, or -1 at the end. */
  position = 0;
  /** Whether `atBlanks` finds the ends of the fields after the first by searching for a space. */
  searches = false;
  /** The start and the end of each field. */
  readonly edges: number[] = [];

  restart(text: string): void {
    this.count = 0;
    this.position = text === "" ? -1 : 0;
  }

  add(start: number, end: number): void {
    this.edges[2 * this.count] = start;
    this.edges[2 * this.count++ + 1] = end;
  }

  slice(text: string, index: number): string {
    return text.slice(this.edges[2 * index], this.edges[2 * index + 1]);
  }
}

/** Finds fields until `spans` has `wanted` of them. */
export type Scan = (text: string, spans: FieldSpans, wanted: number) => void;

/** A way to cut a text that is not empty into fields. */
export interface Splitter {
  /** Only a simple splitter has one. It never waits, so fields can be found when they are first used. */
  readonly scan: Scan | undefined;
  /** A splitter that is made from a regex also lists what stands before each field and after the last. */
  split(text: string, budget: Budget, gaps?: string[]): Task<string[]>;
}

const batchSize = 4096;

export function checkFieldCount(count: number, budget: Budget): void {
  enforce(budget.limits, "memorySize", count * 2 * entryOverhead);
}

function* inBatches(readBatch: (fields: string[]) => boolean, budget: Budget): Task<string[]> {
  const fields: string[] = [];
  while (readBatch(fields)) {
    checkFieldCount(fields.length, budget);
    yield* wait(budget.tick());
  }
  return fields;
}

function scanning(scan: Scan): Splitter {
  return {
    scan,
    split(text, budget) {
      const spans = new FieldSpans();
      return inBatches((fields) => {
        spans.count = 0;
        scan(text, spans, batchSize);
        for (let index = 0; index < spans.count; index++) fields.push(spans.slice(text, index));
        return spans.position >= 0;
      }, budget);
    },
  };
}

/** Past this, searching is quicker than looking at each character. A record's first field stands for the others. */
const longestShortField = 4;

export const atBlanks: Splitter = scanning((text, spans, wanted) => {
  const { length } = text;
  let at = spans.position;
  let searches = spans.count > 1 && spans.searches;
  while (spans.count < wanted && at < length) {
    const start = at;
    if (spans.count === 1) searches = spans.searches = at > longestShortField && hasOnlySpaces(text, at);
    at = searches ? text.indexOf(" ", at) : indexOfBlank(text, at);
    if (at < 0) at = length;
    if (at > start) spans.add(start, at);
    else while (at + 1 < length && text.charCodeAt(at + 1) === 32) at++;
    at++;
  }
  spans.position = at < length ? at : -1;
});

function hasOnlySpaces(text: string, from: number): boolean {
  return text.length <= pieceSize && !text.includes("\t", from) && !text.includes("\n", from);
}

function indexOfBlank(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32 && (code === 32 || code === 9 || code === 10)) return at;
  }
  return -1;
}

export const intoCharacters: Splitter = scanning((text, spans, wanted) => {
  let at = spans.position;
  while (spans.count < wanted && at < text.length) {
    const start = at;
    at = nextChar(text, at);
    spans.add(start, at);
  }
  spans.position = at < text.length ? at : -1;
});

export function atText(separator: string): Splitter {
  return scanning((text, spans, wanted) => {
    let at = spans.position;
    while (spans.count < wanted && at >= 0) {
      const end = text.indexOf(separator, at);
      spans.add(at, end < 0 ? text.length : end);
      at = end < 0 ? -1 : end + separator.length;
    }
    spans.position = at;
  });
}

/** The matches separate the fields. */
export function atMatches(regex: Regex): Splitter {
  return {
    scan: undefined,
    *split(text, budget, gaps) {
      const fields: string[] = [];
      let at = 0;
      gaps?.push("");
      for (const { start, end } of yield* wait(regex.matchAll(text, budget))) {
        if (start === end) continue;
        fields.push(text.slice(at, start));
        gaps?.push(text.slice(start, end));
        at = end;
      }
      checkFieldCount(fields.push(text.slice(at)), budget);
      return fields;
    },
  };
}

/** The matches are the fields, as with FPAT. */
export function ofMatches(regex: Regex): Splitter {
  return {
    scan: undefined,
    *split(text, budget, gaps) {
      const fields: string[] = [];
      let at = 0;
      for (const { start, end } of yield* wait(regex.matchAll(text, budget))) {
        if (end === at && fields.length > 0) continue;
        fields.push(text.slice(start, end));
        gaps?.push(text.slice(at, start));
        at = end;
      }
      gaps?.push(text.slice(at));
      checkFieldCount(fields.length, budget);
      return fields;
    },
  };
}

/** As FIELDWIDTHS, such as `4 2:3 *`. */
export function byWidths(description: string): Splitter {
  const columns = (description.match(/\S+/g) ?? []).map((column) => {
    const [, skip = 0, width] = /^(?:(\d+):)?(\d+|\*)$/.exec(column) ?? [];
    if (!width) throw fatal(`invalid FIELDWIDTHS ${preview(description)}`);
    return { skip: Number(skip), width: width === "*" ? Number.POSITIVE_INFINITY : Number(width) };
  });
  return {
    scan: undefined,
    *split(text, budget) {
      const fields: string[] = [];
      let rest = text;
      for (const { skip, width } of columns) {
        if (rest === "") break;
        rest = sliceChars(rest, skip);
        const field = sliceChars(rest, 0, width);
        fields.push(field);
        rest = rest.slice(field.length);
        yield* wait(budget.spend(field.length));
      }
      return fields;
    },
  };
}

/** The quote that closes the field opened at `start`: the first before a comma that is not half of a pair. */
function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + (text[at + 1] === '"' ? 2 : 1))) {
    if (at + 1 === text.length || text[at + 1] === ",") return at;
  }
  return text.length;
}

export const asCsv: Splitter = {
  scan: undefined,
  *split(text, budget) {
    const fields: string[] = [];
    for (let at = 0; at <= text.length; ) {
      const quoted = text[at] === '"';
      const found = quoted ? closingQuote(text, at) : text.indexOf(",", at);
      const end = found < 0 ? text.length : found;
      const field = quoted ? mapPieces(text.slice(at + 1, end), budget, unquote, betweenPairs) : text.slice(at, end);
      fields.push(typeof field === "string" ? field : yield* wait(field));
      at = end + (quoted ? 2 : 1);
      if (fields.length % batchSize > 0) continue;
      checkFieldCount(fields.length, budget);
      yield* wait(budget.tick());
    }
    return fields;
  },
};

const betweenPairs: Cut = (text, index) => pairBoundary(text, index, '"');

const unquote = (text: string): string => text.replaceAll('""', '"');
