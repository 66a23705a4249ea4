import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { decodeInTurns, quoteInTurns } from "../io/long-quoting.js";
import { firstBytes, sumPieces } from "../io/pieces.js";
import type { Budget } from "../runtime/budget.js";
import { compiledCache } from "../runtime/cache.js";
import { UsageError } from "../runtime/errors.js";
import { after, type Maybe, mapEach, repeat } from "../runtime/maybe.js";
import { decodeEscapes } from "../text/escapes.js";
import { byteLength, pieceSize, preview } from "../text/text.js";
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
    const parts = format.length <= pieceSize ? compile(format) : compileLong(format, io.budget);
    return after(parts, (compiled) => new Printer(compiled, new ShellArguments(args, first + 1), io).run());
  },
};

function compile(format: string): Part[] {
  return cached(format, () =>
    parseFormat(format).map((part) => (typeof part === "string" ? decodeEscapes(part, "format").text : part)),
  );
}

/** `printf "$text"` is a common way to print a long text. */
function compileLong(format: string, budget: Budget): Maybe<Part[]> {
  return mapEach(
    parseFormat(format),
    (part): Maybe<Part> =>
      typeof part === "string" ? after(decodeInTurns(part, "format", budget), ({ text }) => text) : part,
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
    const { errors } = args;
    this.output = args.errors = "";
    const printed = errors ? after(io.printError(errors), () => io.print(output)) : io.print(output);
    return after(printed, () => !this.done);
  }

  private convert(part: Conversion): Maybe<string> {
    const { args } = this;
    const { budget } = this.io;
    const conversion = resolveSizes(part, () => Number(args.integer()), budget);
    switch (conversion.letter) {
      case "s":
        return this.formatBytes(args.text(), conversion);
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
        return this.formatBytes(args.text() || "\0", { ...conversion, precision: 1 });
      case "q":
        return after(quoteInTurns(args.text(), "backslash", budget), (text) => this.formatBytes(text, conversion));
      case "Q": {
        const quoted = after(firstBytes(args.text(), conversion.precision, budget), (text) =>
          quoteInTurns(text, "backslash", budget),
        );
        return after(quoted, (text) => padBytes(text, conversion, budget));
      }
      case "b":
        return after(decodeInTurns(args.text(), "argument", budget), ({ text, halted }) => {
          this.done = halted;
          return this.formatBytes(text, conversion);
        });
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
    return this.formatBytes(strftime(timeFormat || "%X", epochMs, this.io.process.getEnv("TZ")), conversion);
  }

  /** Bash counts the width and precision of text in bytes. */
  private formatBytes(text: string, conversion: Conversion): Maybe<string> {
    if (conversion.precision === undefined && conversion.width === 0) return text;
    const { budget } = this.io;
    return after(firstBytes(text, conversion.precision, budget), (kept) => padBytes(kept, conversion, budget));
  }
}

function padBytes(text: string, conversion: Conversion, budget: Budget): Maybe<string> {
  if (conversion.width <= text.length) return text;
  return after(sumPieces(text, budget, byteLength), (length) => pad(text, conversion, length));
}
