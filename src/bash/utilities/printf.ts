import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { compiledCache } from "../runtime/cache.js";
import { UsageError } from "../runtime/errors.js";
import { after, type Maybe, repeat } from "../runtime/maybe.js";
import { decodeEscapes } from "../text/escapes.js";
import { backslashQuote } from "../text/quote.js";
import { byteLength, fromBytes, preview, toBytes } from "../text/text.js";
import { type Conversion, pad, parseFormat, resolveSizes } from "./shared/format/conversion.js";
import { formatInteger, formatReal } from "./shared/format/numbers.js";
import { ShellArguments } from "./shared/format/shell-arguments.js";

type Part = string | Conversion;

const summary = "Print the arguments in a format, which repeats until they are used up";
const help = `Usage: printf [-v VARIABLE] FORMAT [ARGUMENT]...
${summary}
%s text  %d integer  %x hex  %o octal  %f %e %g decimal  %c first character
%b text with \\n decoded  %q shell-quoted  %(%F)T date from epoch seconds  %% percent sign
Width and precision: %-10s %05d %.2f %*s
`;
const batchSize = 16 * 1024;
const batchSteps = 256;
const cached = compiledCache<Part[]>();

/** Not `defineCommand`: nothing after the format is an option. */
export const printf: Command = {
  name: "printf",
  summary,
  help: () => help,
  run(args, io) {
    if (args[0] === "--help") return after(io.print(help), () => 0);
    const first = args[0] === "--" ? 1 : 0;
    const format = args[first];
    if (format === undefined) throw new UsageError("missing format", { hint: "Try: printf '%s\\n' TEXT" });
    if (first === 0 && format[0] === "-" && format !== "-") {
      throw new UsageError(`${preview(format)}: invalid option`, {
        hint: "Put -- before a format that starts with -.",
      });
    }
    return new Printer(compile(format), new ShellArguments(args, first + 1), io).run();
  },
};

function compile(format: string): Part[] {
  return cached(format, () =>
    parseFormat(format).map((part) => (typeof part === "string" ? decodeEscapes(part, "format").text : part)),
  );
}

class Printer {
  private readonly parts: Part[];
  private readonly args: ShellArguments;
  private readonly io: Context;
  private position = 0;
  private remainingBeforePass: number;
  private done: boolean;
  private output = "";

  constructor(parts: Part[], args: ShellArguments, io: Context) {
    this.parts = parts;
    this.args = args;
    this.io = io;
    this.remainingBeforePass = args.remaining;
    this.done = parts.length === 0;
  }

  run(): Maybe<number> {
    return after(
      repeat(() => after(this.fillBatch(), () => this.flush())),
      () => this.args.status,
    );
  }

  private fillBatch(): Maybe<void> {
    for (let steps = 0; !this.done && steps < batchSteps && this.output.length < batchSize; steps++) {
      const part = this.parts[this.position++] as Part;
      const text = typeof part === "string" ? part : this.convert(part);
      if (typeof text !== "string") return text.then((ready) => this.append(ready));
      this.append(text);
    }
  }

  private append(text: string): void {
    this.output += text;
    if (this.position < this.parts.length) return;
    const { remaining } = this.args;
    this.done ||= remaining === 0 || remaining === this.remainingBeforePass;
    this.remainingBeforePass = remaining;
    this.position = 0;
  }

  /** Says whether there is more to print. */
  private flush(): Maybe<boolean> {
    const { output, io, args } = this;
    const { complaints } = args;
    this.output = args.complaints = "";
    const printed = complaints ? after(io.printError(complaints), () => io.print(output)) : io.print(output);
    return after(printed, () => !this.done);
  }

  private convert(part: Conversion): Maybe<string> {
    const { args } = this;
    const conversion = resolveSizes(part, () => Number(args.integer()), this.io.budget);
    switch (conversion.letter) {
      case "s":
        return formatBytes(args.text(), conversion);
      case "d":
      case "i":
        return formatInteger(args.integer(), conversion);
      case "o":
      case "u":
      case "x":
      case "X":
        return formatInteger(args.integer(false), conversion);
      case "e":
      case "E":
      case "f":
      case "F":
      case "g":
      case "G": {
        const { negative, magnitude } = args.real();
        return formatReal(negative, magnitude, conversion);
      }
      case "c":
        return formatBytes(args.text() || "\0", { ...conversion, precision: 1 });
      case "q":
        return formatBytes(backslashQuote(args.text()), conversion);
      case "Q":
        return padBytes(backslashQuote(firstBytes(args.text(), conversion.precision)), conversion);
      case "b": {
        const { text, halted } = decodeEscapes(args.text(), "argument");
        this.done = halted;
        return formatBytes(text, conversion);
      }
      default:
        if (conversion.timeFormat !== undefined) return this.formatTime(conversion.timeFormat, conversion);
        args.fail(`${preview(conversion.source)}: invalid format; write %% for a percent sign`);
        this.done = true;
        return "";
    }
  }

  private async formatTime(timeFormat: string, conversion: Conversion): Promise<string> {
    const seconds = this.args.remaining > 0 ? Number(this.args.integer()) : -1;
    const { strftime } = await import("./date/strftime.js");
    const epochMs = seconds === -1 || seconds === -2 ? Date.now() : seconds * 1000;
    return formatBytes(strftime(timeFormat || "%X", epochMs, this.io.process.getEnv("TZ")), conversion);
  }
}

/** Bash counts the width and precision of text in bytes. */
function formatBytes(text: string, conversion: Conversion): string {
  return padBytes(firstBytes(text, conversion.precision), conversion);
}

function firstBytes(text: string, count: number | undefined): string {
  return count === undefined ? text : fromBytes(toBytes(text.slice(0, count + 1)).subarray(0, count));
}

function padBytes(text: string, conversion: Conversion): string {
  return conversion.width > text.length ? pad(text, conversion, byteLength(text)) : text;
}
