import type { Keystroke } from "./keyboard.js";
import { printable } from "./terminal.js";

/** Ctrl-R, as in bash: the newest entry that holds what is typed. */
export class HistorySearch {
  /** The entry that was found last, or else the line from before the search. */
  line: string;
  cursor: number;
  isGivenUp = false;
  /** Newest first. */
  private readonly entries: string[];
  private readonly original: string;
  private query = "";
  private at = -1;
  private hasFailed = false;

  constructor(history: readonly string[], line: string) {
    this.entries = [...new Set(history.toReversed())];
    this.original = this.line = line;
    this.cursor = line.length;
  }

  get prompt(): string {
    return `(${this.hasFailed ? "failed " : ""}reverse-i-search)\`${printable(this.query)}': `;
  }

  /** Whether the key belongs to the search. */
  take({ name, ctrl, meta, text = "" }: Keystroke): boolean {
    if (ctrl && name === "r") this.find(this.query, this.at + 1);
    else if (ctrl && name === "g") {
      this.isGivenUp = true;
      this.line = this.original;
      this.cursor = this.line.length;
    } else if (name === "backspace") this.find([...this.query].slice(0, -1).join(""), 0);
    else if (!ctrl && !meta && /^\P{Cc}+$/u.test(text)) this.find(this.query + text, this.at);
    else return false;
    return true;
  }

  private find(query: string, from: number): void {
    this.query = query;
    const at = this.entries.findIndex((entry, index) => index >= from && entry.includes(query));
    const entry = this.entries[at];
    this.hasFailed = entry === undefined;
    if (entry === undefined) return;
    this.at = at;
    this.line = entry;
    this.cursor = entry.lastIndexOf(query);
  }
}
