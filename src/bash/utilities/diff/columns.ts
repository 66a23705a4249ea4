import { charWidth } from "../../text/display-width.js";
import { type Comparison, stretches, withoutNewline } from "./changes.js";

interface ColumnSettings {
  width: number;
  expandTabs: boolean;
  /** What to show of a common line. */
  common: "both" | "left" | "none";
}

const tabSize = 8;
const gutter = 3;

/** The two files side by side. */
export class Columns {
  private readonly settings: ColumnSettings;
  private readonly halfWidth: number;
  private readonly rightStart: number;

  constructor(settings: ColumnSettings) {
    const { width, expandTabs } = settings;
    const stop = expandTabs ? 1 : tabSize;
    const offset = Math.floor((width + stop + gutter) / (2 * stop)) * stop;
    this.settings = settings;
    this.halfWidth = Math.max(0, Math.min(offset - gutter, width - offset));
    this.rightStart = this.halfWidth > 0 ? offset : width;
  }

  *format(comparison: Comparison): Generator<string> {
    const { common } = this.settings;
    for (const { aStart, aEnd, bStart, bEnd, changed } of stretches(comparison)) {
      if (!changed && common === "none") continue;
      const leftOnly = !changed && common === "left";
      const [both, left, right] = changed ? "|<>" : " ()";
      const rows = Math.max(aEnd - aStart, leftOnly ? 0 : bEnd - bStart);
      for (let row = 0; row < rows; row++) {
        const a = aStart + row < aEnd ? comparison.a[aStart + row] : undefined;
        const b = bStart + row < bEnd && !leftOnly ? comparison.b[bStart + row] : undefined;
        yield this.row(a, (a && b ? both : a ? left : right) as string, b);
      }
    }
  }

  private row(left = "", sign: string, right = ""): string {
    const [leftEnds, rightEnds] = [left.endsWith("\n"), right.endsWith("\n")];
    let [text, column] = this.clip(withoutNewline(left), 0);
    if (sign !== " ") {
      const middle = Math.floor((this.halfWidth + this.rightStart - 1) / 2);
      text += this.pad(column, middle) + (sign === "|" && leftEnds !== rightEnds ? (leftEnds ? "/" : "\\") : sign);
      column = middle + 1;
    }
    const rest = withoutNewline(right);
    if (rest !== "") text += this.pad(column, this.rightStart) + this.clip(rest, this.rightStart)[0];
    return leftEnds || rightEnds ? `${text}\n` : text;
  }

  /** As much of the line as fits in a column, and how wide that is. */
  private clip(line: string, indent: number): [text: string, width: number] {
    const { halfWidth } = this;
    const returns = line.endsWith("\r");
    let text = "";
    let width = 0;
    // Characters without width could otherwise make this as long as the line.
    for (const char of line.slice(0, Math.min(line.length - Number(returns), 16 * halfWidth))) {
      const isTab = char === "\t";
      const next =
        width + (isTab ? tabSize - (width % tabSize) : Math.max(0, charWidth(char.codePointAt(0) as number)));
      const spellsOut = isTab && this.settings.expandTabs;
      if (!spellsOut && next + Number(isTab) > halfWidth) break;
      const reached = Math.min(next, halfWidth);
      text += spellsOut ? " ".repeat(reached - width) : char;
      width = reached;
    }
    return returns ? [`${text}\r${this.pad(0, indent)}`, 0] : [text, width];
  }

  private pad(from: number, to: number): string {
    const tabs = this.settings.expandTabs ? 0 : Math.floor(to / tabSize) - Math.floor(from / tabSize);
    return tabs > 0 ? "\t".repeat(tabs) + " ".repeat(to % tabSize) : " ".repeat(Math.max(0, to - from));
  }
}
