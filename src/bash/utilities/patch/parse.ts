import { maxPathLength } from "../../fs/file-system.js";
import type { Budget } from "../../runtime/budget.js";
import { UsageError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { runTask, type Task, wait } from "../../runtime/task.js";
import { controlEscapes } from "../../text/escapes.js";
import { joinRawBytes, preview, rawByte } from "../../text/text.js";

/** A sign (a space, `-` or `+`) and the line with its ending. */
type HunkLine = [sign: string, text: string];

export interface Hunk {
  /** The number of the first line on each side. For a side without lines, that of the line after. */
  oldStart: number;
  newStart: number;
  lines: HunkLine[];
}

export interface FilePatch {
  oldName?: string;
  newName?: string;
  /** The file is not there before, or after. */
  isNew?: boolean;
  isDeleted?: boolean;
  move?: "renamed" | "copied";
  mode?: number;
  isBinary?: boolean;
  hunks: Hunk[];
}

const longestHeader = 3 * maxPathLength;
const unifiedRange = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const normalRange = /^(\d+)(?:,(\d+))?([acd])(\d+)(?:,(\d+))?\r?\n/;

/** Reads unified, git, context and plain diffs, passing over any other text. Every line has its ending. */
export function parsePatch(lines: string[], budget: Budget): Maybe<FilePatch[]> {
  return runTask(new PatchParser(lines, budget).parse());
}

class PatchParser {
  private readonly lines: string[];
  private readonly budget: Budget;
  private readonly patches: FilePatch[] = [];
  private at = 0;

  constructor(lines: string[], budget: Budget) {
    this.lines = lines;
    this.budget = budget;
  }

  private get line(): string {
    return this.lines[this.at] ?? "";
  }

  *parse(): Task<FilePatch[]> {
    let patch: FilePatch = { hunks: [] };
    let isGit = false;
    const startNext = (): void => {
      if (patch.hunks.length > 0 || isGit) this.patches.push(patch);
      [patch, isGit] = [{ hunks: [] }, false];
    };
    while (this.at < this.lines.length) {
      const { at } = this;
      const [line, next] = [this.line.slice(0, longestHeader), this.lines[at + 1]?.slice(0, longestHeader) ?? ""];
      if (line.startsWith("@@")) patch.hunks.push(this.readUnified());
      else if (line.startsWith("********") && next.startsWith("*** ")) patch.hunks.push(this.readContext());
      else if (normalRange.test(line) && /^[<>]/.test(next)) patch.hunks.push(this.readNormal());
      else if (/^--- .*\r?\n\+\+\+ |^\*\*\* .*\r?\n--- /.test(line + next)) {
        if (patch.hunks.length > 0) startNext();
        [patch.oldName, patch.isNew] = readName(line.slice(4));
        [patch.newName, patch.isDeleted] = readName(next.slice(4));
        this.at += 2;
      } else {
        const git = /^diff --git ("[^"]+"|a\/.*|\S+) ("[^"]+"|b\/.*|\S+)\r?\n/.exec(line);
        if (git || line.startsWith("diff ")) startNext();
        if (git) [patch.oldName, patch.newName] = git.slice(1).map(unquoted);
        isGit ||= git !== null;
        if (isGit && patch.hunks.length === 0) readGitHeader(line, patch);
        this.at++;
      }
      yield* wait(this.budget.spend(64 * (this.at - at)));
    }
    startNext();
    return this.patches;
  }

  private readUnified(): Hunk {
    const header = this.at;
    const [, oldStart, oldCount = "1", newStart, newCount = "1"] =
      unifiedRange.exec(this.line) ?? this.fail("A hunk starts with its lines, as in @@ -1,3 +1,4 @@.");
    const left = { old: Number(oldCount), new: Number(newCount) };
    const hunk = hunkAt(Number(oldStart), left.old, Number(newStart), left.new);
    const wrongCounts = `The counts in ${preview(this.line.trimEnd())} (line ${header + 1}) do not fit the hunk.`;
    for (this.at++; left.old > 0 || left.new > 0; ) {
      // Editors strip the space from a blank line of context, and drop such lines at the end.
      const isChopped = this.line === "" && left.old === left.new && left.old <= 3;
      const line = isChopped ? " \n" : /^[\r\n\t]/.test(this.line) ? ` ${this.line}` : this.line;
      const sign = line[0] ?? "?";
      if (sign !== "+") left.old--;
      if (sign !== "-") left.new--;
      if (!" -+".includes(sign) || left.old < 0 || left.new < 0) this.fail(wrongCounts);
      hunk.lines.push([sign, this.take(line.slice(1))]);
    }
    // GNU passes over changes beyond the counts in silence, and so applies part of the hunk.
    let after = this.at;
    while (this.lines[after]?.startsWith(" ")) after++;
    if (/^(\+|-(?!-[- ]))/.test(this.lines[after] ?? "")) this.fail(wrongCounts);
    return hunk;
  }

  private readContext(): Hunk {
    this.at++;
    const readSide = (mark: RegExp, signs: RegExp): [start: number, lines: HunkLine[]] => {
      const [, start, end = start] = mark.exec(this.line) ?? this.fail();
      const lines: HunkLine[] = [];
      for (this.at++; lines.length <= Number(end) - Number(start) && signs.test(this.line); ) {
        lines.push([this.line[0] as string, this.take(this.line.slice(2))]);
      }
      return [Number(start), lines];
    };
    const [oldStart, before] = readSide(/^\*\*\* (\d+)(?:,(\d+))? \*{4}/, /^[ !-] /);
    const [newStart, after] = readSide(/^--- (\d+)(?:,(\d+))? ----/, /^[ !+] /);
    const lines: HunkLine[] = [];
    // A side without changes is left out, so context comes from whichever side is there.
    for (let [left, right] = [0, 0]; left < before.length || right < after.length; ) {
      const [old, next] = [before[left], after[right]];
      if (old && old[0] !== " ") lines.push(["-", old[1]]);
      else if (next && next[0] !== " ") lines.push(["+", next[1]]);
      else lines.push((old ?? next) as HunkLine);
      const sign = lines.at(-1)?.[0];
      if (sign !== "+") left++;
      if (sign !== "-") right++;
    }
    return { ...hunkAt(oldStart, sideOf(lines, "-").length, newStart, sideOf(lines, "+").length), lines };
  }

  private readNormal(): Hunk {
    const [, oldStart, oldEnd = oldStart, action, newStart, newEnd = newStart] = normalRange.exec(
      this.line,
    ) as string[];
    const oldCount = action === "a" ? 0 : Number(oldEnd) - Number(oldStart) + 1;
    const newCount = action === "d" ? 0 : Number(newEnd) - Number(newStart) + 1;
    const hunk = hunkAt(Number(oldStart), oldCount, Number(newStart), newCount);
    const readSide = (mark: string, sign: string, count: number): void => {
      for (let left = count; left > 0; left--) {
        if (!this.line.startsWith(mark)) this.fail();
        hunk.lines.push([sign, this.take(this.line.slice(2) || "\n")]);
      }
    };
    this.at++;
    readSide("<", "-", oldCount);
    if (action === "c") this.at++;
    readSide(">", "+", newCount);
    return hunk;
  }

  /** Moves on from the line that holds this text, which loses its newline if the next line says so. */
  private take(text: string): string {
    this.at++;
    if (!this.line.startsWith("\\")) return text;
    this.at++;
    return text.slice(0, -1);
  }

  private fail(advice = ""): never {
    const found = this.line === "" ? "the patch ends too soon" : preview(this.line.trimEnd());
    throw new UsageError(`malformed patch at line ${this.at + 1}: ${found}`, {
      hint: `Nothing was changed. ${advice}`.trim(),
    });
  }
}

/** The lines before (`-`) or after (`+`) the change. */
export function sideOf(lines: HunkLine[], side: "-" | "+"): string[] {
  return lines.filter(([sign]) => sign === " " || sign === side).map(([, text]) => text);
}

function hunkAt(oldStart: number, oldCount: number, newStart: number, newCount: number): Hunk {
  return { oldStart: oldStart + (oldCount === 0 ? 1 : 0), newStart: newStart + (newCount === 0 ? 1 : 0), lines: [] };
}

/** A missing file is `/dev/null`, or for `diff -N` has the time 0. */
function readName(header: string): [name: string | undefined, isMissing: boolean] {
  const [, name = "", rest = ""] = /^\s*("(?:[^"\\]|\\.)*"|[^\t\r\n]*(?=\t)|\S*)(.*)/.exec(header) ?? [];
  const isMissing = name === "/dev/null" || /^\s*(1970-01-01|1969-12-31) /.test(rest);
  return [name === "/dev/null" ? undefined : unquoted(name.trimEnd()), isMissing];
}

function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const decode = (_: string, code: string): string =>
    code.length === 3 ? rawByte(Number.parseInt(code, 8)) : (controlEscapes[code] ?? code);
  return joinRawBytes(name.slice(1, -1).replace(/\\([0-3][0-7]{2}|.)/g, decode));
}

function readGitHeader(line: string, patch: FilePatch): void {
  const mode = /^new (?:file )?mode (\d+)/.exec(line)?.[1];
  if (mode) patch.mode = Number.parseInt(mode, 8);
  if (line.startsWith("new file")) patch.isNew = true;
  else if (line.startsWith("deleted file")) patch.isDeleted = true;
  else if (line.startsWith("rename from")) patch.move = "renamed";
  else if (line.startsWith("copy from")) patch.move = "copied";
  else if (/^(GIT binary patch|Binary files )/.test(line)) patch.isBinary = true;
}

export function reversed({ oldName, newName, isNew, isDeleted, hunks, mode: _, ...rest }: FilePatch): FilePatch {
  const opposite: Record<string, string> = { "-": "+", "+": "-", " ": " " };
  return {
    ...rest,
    oldName: newName,
    newName: oldName,
    isNew: isDeleted,
    isDeleted: isNew,
    hunks: hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart: newStart,
      newStart: oldStart,
      lines: lines.map(([sign, text]) => [opposite[sign] as string, text]),
    })),
  };
}
