import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { byteInput } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { parseCount } from "./shared/flag-values.js";

export const fold: Command = defineCommand({
  name: "fold",
  summary: "Break long lines; as in GNU fold, each byte is a column",
  operands: "[FILE]...",
  options: {
    width: { short: "w", value: "N", digits: true, help: "columns (80)" },
    spaces: { short: "s", help: "break after a blank" },
    bytes: { short: "b", help: "a tab is one column too" },
  },
  run({ options, operands, io }) {
    const width = parseCount(options.width ?? "80", "number of columns", 1);
    const writer = new ByteWriter(io);
    return io.eachInput(operands, async (input) => {
      const folder = new Folder(width, options.spaces ?? false, options.bytes ? nextByte : nextColumn);
      for await (const chunk of io.chunks(byteInput(input))) {
        io.budget.checkSize(folder.word.length);
        await writer.print(folder.feed(chunk));
      }
      await writer.print(folder.word);
    });
  },
});

type Advance = (column: number, byte: number) => number;

const nextByte: Advance = (column) => column + 1;

function nextColumn(column: number, byte: number): number {
  if (byte === 0x09) return column + 8 - (column % 8);
  if (byte === 0x08) return Math.max(column - 1, 0);
  return byte === 0x0d ? 0 : column + 1;
}

class Folder {
  /** Under -s, what follows the line's last blank. It is held back, since it may have to move to the next line. */
  word = "";
  private column = 0;
  /** The column that the word would end in at the start of a line, or -1 if the line has no blank. */
  private wordColumn = -1;
  private lineIsEmpty = true;
  private readonly width: number;
  private readonly atSpaces: boolean;
  private readonly advance: Advance;

  constructor(width: number, atSpaces: boolean, advance: Advance) {
    this.width = width;
    this.atSpaces = atSpaces;
    this.advance = advance;
  }

  feed(chunk: string): string {
    let output = "";
    let copied = 0;
    /** Where the word starts in this chunk, or -1 if it began in an earlier one. */
    let wordStart = -1;
    const copyTo = (end: number): void => {
      if (end < 0) return;
      output += this.word + chunk.slice(copied, end);
      this.word = "";
      copied = end;
    };
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk.charCodeAt(at);
      if (byte === 0x0a) {
        this.startLine(0, true);
        continue;
      }
      while (!this.lineIsEmpty && this.advance(this.column, byte) > this.width) {
        const movesWord = this.wordColumn >= 0;
        copyTo(movesWord ? wordStart : at);
        output += "\n";
        this.startLine(Math.max(this.wordColumn, 0), copied === at && this.word === "");
      }
      this.column = this.advance(this.column, byte);
      this.lineIsEmpty = false;
      if (this.atSpaces && (byte === 0x20 || byte === 0x09)) {
        wordStart = at + 1;
        this.wordColumn = 0;
      } else if (this.wordColumn >= 0) this.wordColumn = this.advance(this.wordColumn, byte);
    }
    copyTo(this.wordColumn < 0 ? chunk.length : wordStart);
    this.word += chunk.slice(copied);
    return output;
  }

  private startLine(column: number, isEmpty: boolean): void {
    this.column = column;
    this.wordColumn = -1;
    this.lineIsEmpty = isEmpty;
  }
}
