import type { Context } from "../../command/context.js";
import type { Maybe } from "../../runtime/maybe.js";
import { joinRawBytes, pieceSize } from "../../text/text.js";
import type { GrepSettings } from "./options.js";

const colors = { match: "01;31", name: "35", number: "32", separator: "36" } as const;

/** Formats and gathers the output of one run. */
export class GrepPrinter {
  private text = "";
  protected hasGroup = false;
  private readonly settings: GrepSettings;
  private readonly io: Context;

  constructor(settings: GrepSettings, io: Context) {
    this.settings = settings;
    this.io = io;
  }

  paint(text: string, role: keyof typeof colors): string {
    return this.settings.color ? `\x1b[${colors[role]}m\x1b[K${text}\x1b[m\x1b[K` : text;
  }

  /** A file's name and what follows it. */
  name(name: string | undefined, separator: string): string {
    if (name === undefined) return "";
    const mark = separator === "\n" ? separator : this.paint(separator, "separator");
    return this.paint(name, "name") + (this.settings.nullAfterName ? "\0" : mark);
  }

  prefix(name: string | undefined, number: number, offset: number, separator: string): string {
    let prefix = this.name(name, separator);
    if (this.settings.lineNumber) prefix += this.paint(`${number}`, "number") + this.paint(separator, "separator");
    if (this.settings.byteOffset) prefix += this.paint(`${offset}`, "number") + this.paint(separator, "separator");
    return prefix;
  }

  /** A line's text as it is printed, with its terminator. */
  line(text: string): string {
    return text + this.settings.terminator;
  }

  /** A match on a line of its own, as `-o` prints it. */
  match(text: string): string {
    return this.paint(text, "match") + this.settings.terminator;
  }

  startGroup(): void {
    const { groupSeparator } = this.settings;
    if (this.hasGroup && groupSeparator !== undefined) this.add(`${this.paint(groupSeparator, "separator")}\n`);
    this.hasGroup = true;
  }

  add(text: string): void {
    this.text += text;
  }

  flushIfFull(): Maybe<void> {
    return this.text.length > pieceSize ? this.flush() : undefined;
  }

  flush(): Maybe<void> {
    const { text } = this;
    this.text = "";
    return text === "" ? undefined : this.io.print(this.settings.readsBytes ? joinRawBytes(text) : text);
  }
}
