import type { Context } from "../../command/context.js";
import type { Regex } from "../../pattern/regex.js";
import type { Budget } from "../../runtime/budget.js";
import { runBriefly, tooSlow } from "../../runtime/guard.js";
import { entryOverhead } from "../../runtime/limits.js";
import { offload } from "../../runtime/workers.js";
import { pieceSize } from "../../text/text.js";
import { align, type Marks, type NumberedLines } from "./align.js";

/** Each line keeps its newline, so a last line without one differs from the same line with. */
export type DiffLines = readonly string[];

/** Lines `aStart` to `aEnd` became `bStart` to `bEnd`. They count from 0, and the ends are not included. */
export interface Change {
  aStart: number;
  aEnd: number;
  bStart: number;
  bEnd: number;
  /** All its lines are of a kind to be ignored. It is shown only near another change. */
  ignored: boolean;
}

export interface Comparison {
  a: DiffLines;
  b: DiffLines;
  changes: Change[];
}

export interface DiffRules {
  ignoreCase: boolean;
  ignoreSpace: "none" | "trailing" | "amount" | "all";
  ignoreBlankLines: boolean;
  ignoreMatching: Regex | undefined;
  stripTrailingCr: boolean;
  /** How many lines of the common start and end a change may slide into. */
  horizon: number;
}

/** Up to this many lines are compared without a time limit, which takes a millisecond at worst. */
const directLines = 200;
const spaces = " \t\n\v\f\r";
const spaceRuns = /[ \t\n\v\f\r]+/g;

export async function compareTexts(left: string, right: string, rules: DiffRules, io: Context): Promise<Comparison> {
  const { budget } = io;
  const a = await toLines(left, rules, io);
  const b = await toLines(right, rules, io);
  const [head, tail] = await commonEnds(a, b, rules.horizon, budget);
  const kinds = new Map<string, number>();
  const numbered: NumberedLines = {
    a: await classify(a.slice(head, a.length - tail), kinds, rules, budget),
    b: await classify(b.slice(head, b.length - tail), kinds, rules, budget),
  };
  const quick =
    numbered.a.length + numbered.b.length <= directLines ? align(numbered) : runBriefly(() => align(numbered));
  const marks = quick === tooSlow ? await offload<Marks>("bash/utilities/diff/align", numbered, budget) : quick;
  const changes: Change[] = [];
  for (const change of toChanges(marks, head)) {
    if (rules.ignoreBlankLines || rules.ignoreMatching) {
      const lines = a.slice(change.aStart, change.aEnd).concat(b.slice(change.bStart, change.bEnd));
      change.ignored = await areIgnored(lines, rules, budget);
    }
    changes.push(change);
    const turn = budget.spend(entryOverhead);
    if (turn) await turn;
  }
  return { a, b, changes };
}

async function toLines(text: string, { stripTrailingCr }: DiffRules, io: Context): Promise<DiffLines> {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, end);
    lines.push(stripTrailingCr && line.endsWith("\r\n") ? `${line.slice(0, -2)}\n` : line);
    start = end;
    io.hold(entryOverhead);
    const turn = io.budget.spend(8);
    if (turn) await turn;
  }
  return lines;
}

/** How many lines at the start and at the end can be left out of the search. */
async function commonEnds(a: DiffLines, b: DiffLines, horizon: number, budget: Budget): Promise<[number, number]> {
  const countEqual = async (most: number, position: (count: number) => number): Promise<number> => {
    let count = 0;
    for (; count < most && a.at(position(count)) === b.at(position(count)); count++) {
      const turn = budget.spend(8);
      if (turn) await turn;
    }
    return Math.max(0, count - horizon);
  };
  const shorter = Math.min(a.length, b.length);
  const head = await countEqual(shorter, (count) => count);
  return [head, await countEqual(shorter - head, (count) => -1 - count)];
}

async function classify(
  lines: DiffLines,
  kinds: Map<string, number>,
  rules: DiffRules,
  budget: Budget,
): Promise<Int32Array> {
  const numbers = new Int32Array(lines.length);
  const isExact = rules.ignoreSpace === "none" && !rules.ignoreCase;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    const key = isExact ? line : await keyOf(line, rules, budget);
    const kind = kinds.get(key) ?? kinds.size;
    if (kind === kinds.size) kinds.set(key, kind);
    numbers[index] = kind;
    const turn = budget.spend(8 + line.length);
    if (turn) await turn;
  }
  return numbers;
}

/** What is left of a line without all that is to be ignored. A long line is worked through in pieces. */
async function keyOf(line: string, { ignoreSpace, ignoreCase }: DiffRules, budget: Budget): Promise<string> {
  const length = ignoreSpace === "none" ? line.length : trimmedLength(line);
  let key = "";
  for (let start = 0; start < length; start += pieceSize) {
    let piece = line.slice(start, Math.min(start + pieceSize, length));
    if (ignoreSpace === "all") piece = piece.replace(spaceRuns, "");
    if (ignoreSpace === "amount") {
      const continuesRun = start > 0 && spaces.includes(line.charAt(start - 1));
      piece = piece.replace(spaceRuns, (_, at: number) => (at === 0 && continuesRun ? "" : " "));
    }
    key += ignoreCase ? piece.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : piece;
    if (start > 0) await budget.tick();
  }
  return key;
}

function trimmedLength(line: string): number {
  // `trimEnd` is quick, but also takes spaces that are not ASCII.
  const start = line.trimEnd().length;
  return start + (/^.*[^ \t\n\v\f\r]/s.exec(line.slice(start))?.[0].length ?? 0);
}

function* toChanges([removed, added]: Marks, offset: number): Generator<Change> {
  for (let x = 0, y = 0; x < removed.length || y < added.length; x++, y++) {
    if (!removed[x] && !added[y]) continue;
    const [aStart, bStart] = [x + offset, y + offset];
    while (removed[x]) x++;
    while (added[y]) y++;
    yield { aStart, aEnd: x + offset, bStart, bEnd: y + offset, ignored: false };
  }
}

async function areIgnored(lines: DiffLines, rules: DiffRules, budget: Budget): Promise<boolean> {
  for (const line of lines) {
    await budget.spend(8);
    const isBlank = rules.ignoreSpace === "none" ? line === "\n" : trimmedLength(line) === 0;
    if (rules.ignoreBlankLines && isBlank) continue;
    if (!(await rules.ignoreMatching?.test(withoutNewline(line), budget))) return false;
  }
  return true;
}

export function withoutNewline(line: string): string {
  return line.endsWith("\n") ? line.slice(0, -1) : line;
}

/** A stretch of both files: a change, or the common lines between two. */
export interface Stretch extends Omit<Change, "ignored"> {
  changed: boolean;
}

/** Both files from start to end. An ignored change counts among the common lines. */
export function* stretches({ a, b, changes }: Comparison): Generator<Stretch> {
  let [aStart, bStart] = [0, 0];
  for (const change of changes) {
    if (change.ignored) continue;
    yield { aStart, aEnd: change.aStart, bStart, bEnd: change.bStart, changed: false };
    yield { ...change, changed: true };
    [aStart, bStart] = [change.aEnd, change.bEnd];
  }
  yield { aStart, aEnd: a.length, bStart, bEnd: b.length, changed: false };
}
