import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from "node:readline";
import { PassThrough } from "node:stream";
import { displayWidth } from "../../../bash/text/display-width.js";
import type { TabCompletion } from "../cli-shell.js";
import { HistorySearch } from "./history-search.js";
import type { Keyboard, Keystroke } from "./keyboard.js";
import { canRedraw, printable, screen } from "./terminal.js";

export interface EditorOptions {
  prompt: string;
  signal: AbortSignal;
  /** Oldest first. */
  history?: readonly string[];
  /** Takes the text before the cursor. */
  complete?: (before: string) => Promise<TabCompletion>;
}

const maxListedRows = 20;

/**
 * One entry at a prompt. Readline edits and draws it. Pastes, history and completion are done here,
 * because readline would end the entry at each line break.
 */
export class LineEditor {
  private readonly keyboard: Keyboard;
  private readonly options: EditorOptions;
  private readonly readline: Interface & { line: string; cursor: number };
  /** What was typed, then the history's entries that start with it, newest first. */
  private recalled: { entries: string[]; at: number } | undefined;
  private search: HistorySearch | undefined;
  private listing = "";

  constructor(keyboard: Keyboard, options: EditorOptions) {
    this.keyboard = keyboard;
    this.options = options;
    const { prompt } = options;
    this.readline = createInterface({ input: new PassThrough(), output: screen, terminal: true, prompt });
  }

  /** Gives nothing at the end of input, or if the signal aborts. */
  async read(): Promise<string | undefined> {
    const { readline } = this;
    const { interruption } = this.keyboard;
    readline.prompt();
    for (;;) {
      const stroke = await this.keyboard.next(this.options.signal);
      if (!stroke || (stroke.ctrl && stroke.name === "d" && readline.line === "")) {
        this.finish(interruption.aborted ? "^C" : "");
        return undefined;
      }
      if (this.searchWith(stroke)) continue;
      if (stroke.name === "return" || stroke.name === "enter") return this.finish();
      await this.press(stroke);
    }
  }

  /** Whether the key was for Ctrl-R's search. Any other ends the search, and then acts on the entry that it found. */
  private searchWith(stroke: Keystroke): boolean {
    const { readline, options } = this;
    const { history } = options;
    const isStart = !this.search && stroke.ctrl === true && stroke.name === "r";
    if (isStart && history) this.search = new HistorySearch(history, readline.line);
    const { search } = this;
    if (!search) return false;
    const isTaken = isStart || search.take(stroke);
    if (!isTaken || search.isGivenUp) this.search = undefined;
    this.recalled = undefined;
    readline.setPrompt(this.search ? search.prompt : options.prompt);
    this.show(search.line, search.cursor);
    return isTaken;
  }

  private async press(stroke: Keystroke): Promise<void> {
    const { readline } = this;
    const { complete } = this.options;
    const { name, ctrl, text = "" } = stroke;
    if (name === "up" || (ctrl && name === "p")) return this.step(1);
    if (name === "down" || (ctrl && name === "n")) return this.step(-1);
    this.recalled = undefined;
    if (name === "paste") this.insert(text.replace(/\r\n?/g, "\n").replace(/\p{Cc}/gu, printable));
    // On a dumb terminal, readline would insert the key itself.
    else if (name === "backspace" && process.env.TERM === "dumb") this.insert("", [...readline.line].at(-1)?.length);
    else if (name === "resume") readline.prompt(true);
    else if (name === "tab" && complete) this.apply(await complete(readline.line.slice(0, readline.cursor)));
    else readline.write(text, stroke);
  }

  /** Moves up or down within an entry of several lines, and past its edge into the history. */
  private step(direction: 1 | -1): void {
    const { line, cursor } = this.readline;
    const rows = line.split("\n");
    const passed = line.slice(0, cursor).split("\n");
    const row = passed.length - 1 - direction;
    const target = rows[row];
    if (target === undefined || this.recalled) this.recall(direction);
    else this.show(line, [...rows.slice(0, row), target.slice(0, passed.at(-1)?.length)].join("\n").length);
  }

  private recall(direction: 1 | -1): void {
    const { line } = this.readline;
    const { history = [] } = this.options;
    this.recalled ??= {
      entries: [...new Set([line, ...history.filter((old) => old.startsWith(line)).reverse()])],
      at: 0,
    };
    const entry = this.recalled.entries[this.recalled.at + direction];
    if (entry === undefined) return;
    this.recalled.at += direction;
    this.show(entry, entry.length);
  }

  private apply({ erase, insert, choices }: TabCompletion): void {
    if (insert !== "") this.insert(insert, erase);
    const listing = inColumns(choices);
    if (choices.length < 2 || listing === this.listing) return;
    this.listing = listing;
    this.printAbove(`${this.readline.getPrompt()}${this.readline.line}\n${listing}`);
  }

  private insert(text: string, erase = 0): void {
    const { line, cursor } = this.readline;
    const before = line.slice(0, cursor - erase) + text;
    this.show(before + line.slice(cursor), before.length);
  }

  private show(line: string, cursor: number): void {
    const { readline } = this;
    Object.assign(readline, { line, cursor });
    if (canRedraw) readline.prompt(true);
    else screen.write(`\n${readline.getPrompt()}${line}`);
  }

  printAbove(text: string): void {
    const { line, cursor } = this.readline;
    const { rows } = this.readline.getCursorPos();
    if (canRedraw) {
      moveCursor(screen, 0, -rows);
      cursorTo(screen, 0);
      clearScreenDown(screen);
      // Readline will move up by as many rows before it draws.
      screen.write(text + "\n".repeat(rows + 1));
    } else screen.write(`\n${text}`);
    this.show(line, cursor);
  }

  private finish(mark = ""): string {
    const { line, cursor } = this.readline;
    if (cursor < line.length) this.show(line, line.length);
    this.readline.close();
    screen.write(`${mark}\n`);
    return line;
  }
}

function inColumns(names: readonly string[]): string {
  const width = names.reduce((widest, name) => Math.max(widest, displayWidth(name)), 0) + 2;
  const perRow = Math.max(1, Math.floor((screen.columns || 80) / width));
  const shown = names.slice(0, perRow * maxListedRows);
  const cells = shown.map((name, index) =>
    (index + 1) % perRow === 0 ? `${name}\n` : name + " ".repeat(width - displayWidth(name)),
  );
  return cells.join("").trimEnd() + (shown.length < names.length ? `\n… ${names.length - shown.length} more` : "");
}
