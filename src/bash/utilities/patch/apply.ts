import type { Budget } from "../../runtime/budget.js";
import { mebi } from "../../runtime/limits.js";
import { type Hunk, sideOf } from "./parse.js";

export interface Placement {
  /** The index of the line where the hunk's old side starts. */
  index: number;
  /** How many lines of context at each end had to be ignored. */
  fuzz: number;
}

/** A file's lines, to which hunks are applied from top to bottom, as GNU patch does it. */
export class Patcher {
  /** How far from its stated place the last hunk was found. The next is looked for as far off. */
  offset = 0;
  /** The lines that the hunks so far have added, less those removed. */
  growth = 0;
  private output = "";
  private endsInMidLine = false;
  /** The lines before this one are in the output. */
  private done = 0;
  private readonly lines: string[];
  private readonly keyOf: (line: string) => string;
  private readonly keys: string[];
  private readonly budget: Budget;

  constructor(lines: string[], ignoresSpace: boolean, budget: Budget) {
    this.lines = lines;
    this.keyOf = (line) => (ignoresSpace && line.length <= mebi ? line.trimEnd().replace(/[ \t]+/g, " ") : line);
    this.keys = ignoresSpace ? lines.map(this.keyOf) : lines;
    this.budget = budget;
  }

  /** The nearest place where the hunk fits with just this fuzz. */
  async locate(hunk: Hunk, fuzz: number): Promise<Placement | undefined> {
    const { keys, budget } = this;
    const old = sideOf(hunk.lines, "-").map(this.keyOf);
    const guess = hunk.oldStart - 1 + this.offset;
    if (old.length === 0) return { index: Math.max(this.done, Math.min(guess, keys.length)), fuzz };
    const [leading, trailing] = contextOf(hunk);
    const context = Math.max(leading, trailing);
    if (fuzz > context) return undefined;
    // Less context at one end means that the hunk is at that end of the file.
    const [skipFirst, skipLast] = [fuzz + leading - context, fuzz + trailing - context];
    const [from, to] = [Math.max(skipFirst, 0), old.length - Math.max(skipLast, 0)];
    let lowest = Math.max(0, this.done - leading);
    let highest = keys.length - to;
    if (skipFirst < 0 && hunk.oldStart <= 1) highest = Math.min(highest, 0);
    if (skipLast < 0) lowest = Math.max(lowest, keys.length - old.length);
    let compared = 0;
    const fitsAt = (index: number): boolean => {
      if (index < lowest || index > highest) return false;
      let at = from;
      while (at < to && keys[index + at] === old[at]) at++;
      compared += at - from;
      return at >= to;
    };
    const start = Math.max(lowest, Math.min(guess, highest));
    for (let distance = 0; start + distance <= highest || start - distance >= lowest; distance++) {
      if (fitsAt(start + distance)) return { index: start + distance, fuzz };
      if (distance > 0 && fitsAt(start - distance)) return { index: start - distance, fuzz };
      const turn = budget.spend(4 * compared + 8);
      compared = 0;
      if (turn) await turn;
    }
    return undefined;
  }

  apply(hunk: Hunk, { index }: Placement): void {
    let at = index;
    for (const [sign, text] of hunk.lines) {
      if (sign !== " ") this.copyUpTo(at);
      if (sign === "+") this.output += this.endsInMidLine ? `\n${text}` : text;
      else at++;
      if (sign === "-") this.done = at;
      if (sign === "+") this.endsInMidLine = !text.endsWith("\n");
      if (sign !== " ") this.growth += sign === "+" ? 1 : -1;
    }
    this.offset = index - (hunk.oldStart - 1);
  }

  finish(): string {
    this.copyUpTo(this.lines.length);
    return this.output;
  }

  private copyUpTo(end: number): void {
    const copied = this.lines.slice(this.done, end);
    if (copied.length === 0) return;
    this.output += (this.endsInMidLine ? "\n" : "") + copied.join("");
    this.endsInMidLine = !copied.at(-1)?.endsWith("\n");
    this.done = end;
  }
}

/** The lines of context before the first change and after the last. */
function contextOf({ lines }: Hunk): [leading: number, trailing: number] {
  const isChange = ([sign]: Hunk["lines"][number]): boolean => sign !== " ";
  return [Math.max(0, lines.findIndex(isChange)), lines.length - 1 - lines.findLastIndex(isChange)];
}
