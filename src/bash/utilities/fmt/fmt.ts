import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { ShellError } from "../../runtime/errors.js";
import { byteLines } from "../shared/byte-reading.js";
import { ByteWriter } from "../shared/byte-writer.js";
import { parseCount } from "../shared/flag-values.js";
import { chooseBreaks, type FmtWord, type Measure } from "./breaks.js";

const widest = 2500;
const tabWidth = 8;
/** A longer paragraph is laid out in parts, as GNU's is. */
const mostWords = 998;
const mostBytes = 5000;
const wordPattern = /([^ \t-\r]+|[\v\f\r][^ \t-\r]*)([ \t]*)/g;

export const fmt: Command = defineCommand({
  name: "fmt",
  summary: "Refill paragraphs",
  operands: "[FILE]...",
  options: {
    width: { short: "w", value: "N", digits: true, help: "the longest line (75)" },
    goal: { short: "g", value: "N", help: "the line length to aim for (93% of that)" },
    splitOnly: { short: "s", help: "never join lines" },
    uniformSpacing: { short: "u", help: "one space between words, two after sentences" },
  },
  run({ options, operands, io }) {
    const goal = options.goal === undefined ? undefined : parseCount(options.goal, "goal");
    const width = parseCount(options.width ?? String((goal ?? 65) + 10), "width");
    if (width > widest || (goal ?? 0) > width) {
      throw new ShellError(`invalid width: ${width}`, { hint: `Give at least the goal and at most ${widest}.` });
    }
    const measure = { width, goal: goal ?? Math.floor((width * 187) / 200) };
    const writer = new ByteWriter(io);
    return io.eachInput(operands, async (input) => {
      const filler = new Filler(measure, options.splitOnly ?? false, options.uniformSpacing ?? false);
      for await (const lines of byteLines(io, input)) {
        for (const line of lines) {
          for (const text of filler.feed(line)) {
            await writer.write(text);
            await io.budget.tick();
          }
        }
        await writer.flush();
      }
      await writer.print(filler.finish());
    });
  },
});

function columnAfter(blanks: string, from: number): number {
  let column = from;
  for (let at = 0; at < blanks.length; at++) column += blanks[at] === "\t" ? tabWidth - (column % tabWidth) : 1;
  return column;
}

class Filler {
  private words: FmtWord[] = [];
  private bytes = 0;
  private indent = 0;
  private previousLength = 0;
  /** Once the input has had a tab, the output uses tabs too. */
  private usesTabs = false;
  private readonly measure: Measure;
  private readonly splitOnly: boolean;
  private readonly uniform: boolean;

  constructor(measure: Measure, splitOnly: boolean, uniform: boolean) {
    this.measure = measure;
    this.splitOnly = splitOnly;
    this.uniform = uniform;
  }

  /** Gives the output that this line completes. */
  *feed(line: string): Generator<string> {
    const margin = /^[ \t]*/.exec(line)?.[0] ?? "";
    const indent = columnAfter(margin, 0);
    if (indent > widest) throw new ShellError(`a line is indented by more than ${widest} columns`);
    const isEmpty = margin.length === line.length;
    this.usesTabs ||= margin.includes("\t");
    if (isEmpty || indent !== this.indent || this.splitOnly) yield this.finish() + (isEmpty ? "\n" : "");
    this.indent = indent;
    let column = indent;
    for (const { 0: whole, 1: text = "", 2: blanks = "", index } of line.matchAll(wordPattern)) {
      if (this.words.length >= mostWords || this.bytes + text.length > mostBytes) yield this.layOut(false);
      this.usesTabs ||= blanks.includes("\t");
      const end = column + text.length;
      column = columnAfter(blanks, end);
      const endsLine = index + whole.length === line.length;
      const period = /[.?!][)\]'"]*$/.test(text.slice(-64));
      const endsSentence = period && (endsLine || column - end > 1);
      const space = endsLine || this.uniform ? (endsSentence ? 2 : 1) : column - end;
      this.words.push({ text, space, period, endsSentence });
      this.bytes += text.length;
    }
  }

  finish(): string {
    const last = this.words.at(-1);
    if (last) last.period = last.endsSentence = true;
    const text = this.layOut(true);
    this.previousLength = 0;
    return text;
  }

  private layOut(isComplete: boolean): string {
    const { words, indent } = this;
    let output = "";
    let start = 0;
    for (const end of chooseBreaks(words, {
      ...this.measure,
      indent,
      previousLength: this.previousLength,
      isComplete,
    })) {
      output += this.gap(0, indent);
      let column = indent;
      for (let at = start; at < end; at++) {
        const { text, space } = words[at] as FmtWord;
        const gap = at < end - 1 ? space : 0;
        output += text + this.gap(column + text.length, gap);
        column += text.length + gap;
      }
      output += "\n";
      this.previousLength = column;
      start = end;
    }
    this.words = words.slice(start);
    this.bytes = this.words.reduce((total, { text }) => total + text.length, 0);
    return output;
  }

  private gap(column: number, size: number): string {
    const target = column + size;
    const lastStop = target - (target % tabWidth);
    if (!this.usesTabs || column + 1 >= lastStop) return " ".repeat(size);
    return "\t".repeat(Math.ceil((lastStop - column) / tabWidth)) + " ".repeat(target - lastStop);
  }
}
