import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import { type Input, textInput } from "../io/streams.js";
import { charWidth } from "../text/display-width.js";
import { byteLength, pieceSize } from "../text/text.js";
import { characterChunks } from "./shared/byte-reading.js";
import { countOf } from "./shared/byte-strings.js";
import { orStdin, regularFile, tryOpen } from "./shared/input-files.js";

const measures = ["lines", "words", "chars", "bytes", "maxLineLength"] as const;
type Measure = (typeof measures)[number];

/** The spaces past ASCII that end a word, the no-break ones included. */
const wideSpace = /[\p{Zs}\u2060]/u;

/** A chunk as bytes, with room to pad it. It is filled and read in one step, so all commands share it. */
const quads = new Int32Array(pieceSize / 4 + 2);
const quadBytes = Buffer.from(quads.buffer);
const everyByte = 0x01010101;
const topBits = 0x80808080 | 0;

/** Sets the top bit of each of four ASCII bytes that is at least `least`. */
const atLeast = (quad: number, least: number): number => (quad + (0x80 - least) * everyByte) & topBits;

class Counts implements Record<Measure, number> {
  lines = 0;
  words = 0;
  chars = 0;
  bytes = 0;
  maxLineLength = 0;
  private inWord = false;
  private column = 0;

  add(other: Counts): void {
    const longest = Math.max(this.maxLineLength, other.maxLineLength);
    for (const measure of measures) this[measure] += other[measure];
    this.maxLineLength = longest;
  }

  /** Counts words and characters four at a time. Gives false, and counts nothing, unless all is printable ASCII or space. */
  scanPlain(text: string): boolean {
    const length = quadBytes.write(text, 0, pieceSize + 4);
    if (length !== text.length || length === 0) return false;
    quadBytes.fill(" ", length, length + 4);
    let before = this.inWord ? 0x80 : 0;
    let words = 0;
    let odd = 0;
    for (let at = 0; at < (length + 3) >> 2; at++) {
      const quad = quads[at] as number;
      const isSpace = atLeast(quad, 0x09) & ~atLeast(quad, 0x0e);
      odd |= quad | atLeast(quad, 0x7f) | ~(atLeast(quad, 0x20) | isSpace);
      const inWord = atLeast(quad, 0x21);
      // The product adds up the four bytes in its top one.
      words += Math.imul((inWord & ~((inWord << 8) | before)) >>> 7, everyByte) >>> 24;
      before = inWord >>> 24;
    }
    if ((odd & topBits) !== 0) return false;
    this.inWord = text.charCodeAt(length - 1) > 0x20;
    this.words += words;
    this.chars += length;
    return true;
  }

  scanCharacters(text: string): void {
    let { inWord, column, words, chars, maxLineLength } = this;
    for (let at = 0; at < text.length; at++) {
      let point = text.charCodeAt(at);
      chars++;
      if (point > 0x20 && point < 0x7f) {
        if (!inWord) words++;
        inWord = true;
        column++;
      } else if (point === 0x20 || (point >= 0x09 && point <= 0x0d)) {
        inWord = false;
        if (point === 0x20) column++;
        else if (point === 0x09) column += 8 - (column % 8);
        else if (point !== 0x0b) {
          maxLineLength = Math.max(maxLineLength, column);
          column = 0;
        }
      } else {
        point = text.codePointAt(at) as number;
        if (point > 0xffff) at++;
        else if (point >= 0xdc00 && point <= 0xdfff) chars--;
        const width = charWidth(point);
        if (width < 0) continue;
        const isSpace = point <= 0x3000 && wideSpace.test(text.charAt(at));
        if (!inWord && !isSpace) words++;
        inWord = !isSpace;
        column += width;
      }
    }
    Object.assign(this, { inWord, column, words, chars, maxLineLength: Math.max(maxLineLength, column) });
  }
}

export const wc: Command = defineCommand({
  name: "wc",
  summary: "Count lines, words and bytes",
  operands: "[FILE]...",
  options: {
    lines: { short: "l", help: "newlines" },
    words: { short: "w", help: "words" },
    chars: { short: "m", help: "characters" },
    bytes: { short: "c", help: "bytes" },
    maxLineLength: { short: "L", help: "width of the longest line" },
  },
  async run({ options, operands, sequence, io }) {
    const shown: Measure[] = sequence.length > 0 ? measures.filter((key) => options[key]) : ["lines", "words", "bytes"];
    const rows: [Counts, name: string | undefined][] = [];
    const total = new Counts();
    let status = 0;
    let fileBytes = 0;
    let width = 1;
    const hasColumns = operands.length > 1 || shown.length > 1;
    for (const path of orStdin(operands)) {
      await io.budget.tick();
      let input = tryOpen(io, path);
      if (input instanceof FileError) {
        status = 1;
        await io.warn(input.message);
        if (input.code !== "EISDIR") continue;
        input = textInput("");
      }
      const counts = await count(io, input, shown, hasColumns);
      rows.push([counts, operands.length > 0 ? path : undefined]);
      total.add(counts);
      // GNU sizes the columns before it reads, so it can fit them only to regular files.
      if (regularFile(io, path)) fileBytes += counts.bytes;
      else width = 7;
    }
    if (operands.length > 1) rows.push([total, "total"]);
    width = hasColumns ? Math.max(width, String(fileBytes).length) : 1;
    for (const [counts, name] of rows) {
      const cells = shown.map((measure) => String(counts[measure]).padStart(width));
      await io.print(`${cells.join(" ")}${name === undefined ? "" : ` ${name}`}\n`);
    }
    return status;
  },
});

async function count(io: Context, input: Input, shown: Measure[], hasColumns: boolean): Promise<Counts> {
  const counts = new Counts();
  const needsCharacters = shown.some((measure) => measure !== "lines" && measure !== "bytes");
  for await (const chunk of needsCharacters ? characterChunks(io, input) : io.chunks(input)) {
    if (hasColumns || shown.includes("bytes")) counts.bytes += byteLength(chunk);
    if (shown.includes("lines")) counts.lines += countOf(chunk, "\n");
    if (needsCharacters && (shown.includes("maxLineLength") || !counts.scanPlain(chunk))) counts.scanCharacters(chunk);
  }
  return counts;
}
