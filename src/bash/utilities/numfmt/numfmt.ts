import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import type { OptionValues } from "../../command/options.js";
import { splitLines } from "../../io/reading.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import { preview, toByteString } from "../../text/text.js";
import { byteInput } from "../shared/byte-reading.js";
import { ByteWriter } from "../shared/byte-writer.js";
import {
  parseChoice,
  parseCount,
  parseRanges,
  parseSeparator,
  parseSize,
  terminatorOf,
  zeroTerminated,
} from "../shared/flag-values.js";
import { skipBlanks, splitFields } from "../shared/split-fields.js";
import { convertNumber, type NumberConversion, roundings, scales } from "./numbers.js";

const table = {
  to: { value: "SCALE", help: "si (1K is 1000), iec (1024) or iec-i (1Ki)" },
  from: { value: "SCALE", help: "the same, or auto" },
  toUnit: { value: "N", help: "divide by N" },
  fromUnit: { value: "N", help: "multiply by N" },
  round: { value: "METHOD", help: roundings.join(", ") },
  format: { value: "FORMAT", help: "such as %8.2f" },
  padding: { value: "N", help: "pad to N; negative aligns left" },
  suffix: { value: "TEXT", help: "after each number" },
  field: { value: "LIST", help: "the fields to convert (1)" },
  delimiter: { short: "d", value: "CHAR", help: "what separates fields" },
  header: { value: "N", optional: true, help: "leave the first lines as they are" },
  invalid: { value: "MODE", help: "abort, fail, warn or ignore" },
  grouping: {},
  zeroTerminated,
} as const;

type NumfmtOptions = OptionValues<typeof table>;

export const numfmt: Command = defineCommand({
  name: "numfmt",
  summary: "Convert numbers to and from forms such as 1.5K",
  operands: "[NUMBER]...",
  options: table,
  async run({ options, operands, io }) {
    const convert = fieldConverter(io, options);
    const mode = parseChoice(options.invalid ?? "abort", "--invalid", ["abort", "fail", "warn", "ignore"]);
    const ranges = parseRanges(options.field === "-" ? "1-" : (options.field ?? "1"));
    const delimiter = options.delimiter === undefined ? undefined : parseSeparator(options.delimiter);
    const terminator = terminatorOf(options);
    const writer = new ByteWriter(io);
    let headers = options.header === undefined ? 0 : parseCount(options.header || "1", "header value", 1);
    let status = 0;
    const recover = async (error: UsageError, field: string): Promise<void> => {
      await writer.flush();
      if (mode === "abort") throw error;
      if (mode === "fail") status = 2;
      if (mode !== "ignore") await io.warn(error.message);
      await writer.write(field);
    };
    const printField = (field: string, number: number): Maybe<void> => {
      if (!ranges.some(({ first, last }) => number >= first && number <= last)) return writer.write(field);
      try {
        return writer.write(convert(field, number));
      } catch (error) {
        if (error instanceof UsageError) return recover(error, field);
        throw error;
      }
    };
    const printLine = (line: string, ending: string): Maybe<void> => {
      if (operands.length === 0 && headers-- > 0) return writer.write(line + ending);
      const fields = splitFields(line, delimiter ?? /(?<=[^ \t\n])[ \t\n]/);
      return each(fields, (field, index) => {
        const following = index < fields.length - 1 ? (delimiter ?? " ") : ending;
        return after(printField(field, index + 1), () => writer.write(following) ?? io.budget.spend(64));
      });
    };
    await each(operands, (operand) => printLine(toByteString(operand), terminator));
    if (operands.length === 0) {
      for await (const block of io.blocks(byteInput(io.stdin), terminator)) {
        const lines = splitLines(block, terminator);
        const lastEnding = block.endsWith(terminator) ? terminator : "";
        await each(lines, (line, index) => printLine(line, index < lines.length - 1 ? terminator : lastEnding));
        await writer.flush();
      }
    }
    await writer.flush();
    return status;
  },
});

function fieldConverter(io: Context, options: NumfmtOptions): (field: string, number: number) => string {
  const format = parseFormat(toByteString(options.format ?? "%f"));
  const unit = (text = "1"): bigint =>
    BigInt(Math.min(parseSize(text.replace(/[A-Z]i?$/, unitSuffix), "unit size", 1), 2 ** 64));
  if (options.to && (options.grouping || /%[ 0]*'/.test(options.format ?? ""))) {
    throw new ShellError("grouping cannot be combined with --to");
  }
  const conversion: NumberConversion = {
    from: parseChoice(options.from ?? "none", "--from", [...scales, "auto"]),
    to: parseChoice(options.to ?? "none", "--to", scales),
    fromUnit: unit(options.fromUnit),
    toUnit: unit(options.toUnit),
    rounding: parseChoice(options.round ?? "from-zero", "--round", roundings),
    precision: format.precision,
  };
  const suffix = toByteString(options.suffix ?? "");
  const padding = format.padding || parseCount(options.padding ?? "0", "padding value", -Infinity);
  io.budget.checkSize(Math.abs(padding) + format.zeroWidth);
  return (field, number) => {
    const bare =
      suffix && field.length > suffix.length && field.endsWith(suffix) ? field.slice(0, -suffix.length) : field;
    const start = skipBlanks(bare, 0);
    // Without a padding or a delimiter, a field keeps its width, so that tables stay aligned.
    const width = padding || (options.delimiter === undefined && (start > 0 || number > 1) ? bare.length : 0);
    const converted = convertNumber(bare.slice(start), conversion);
    const text = (format.zeroWidth > 0 ? zeroPad(converted, format.zeroWidth) : converted) + suffix;
    return format.before + (width < 0 ? text.padEnd(-width) : text.padStart(width)) + format.after;
  };
}

/** In a unit size, `K` is 1000 and `Ki` is 1024. */
const unitSuffix = (suffix: string): string => `${suffix}B`;

function zeroPad(number: string, width: number): string {
  return number.replace(
    /^(-?)([\d.]+)/,
    (_, sign: string, digits: string) => sign + digits.padStart(width - sign.length, "0"),
  );
}

interface Format {
  before: string;
  after: string;
  /** Negative aligns left. */
  padding: number;
  zeroWidth: number;
  precision: number | undefined;
}

function parseFormat(format: string): Format {
  const [, before, flags = "", width = "0", precision, after = ""] =
    /^([^%]*(?:%%[^%]*)*)%([ '0]*)(-?[1-9]\d*)?(?:\.(\d{0,2}))?f([^%]*(?:%%[^%]*)*)$/.exec(format) ?? [];
  if (before === undefined)
    throw new ShellError(`invalid format ${preview(format)}`, { hint: "It needs one %f, such as %8.2f" });
  const zeros = flags.includes("0") && Number(width) > 0;
  return {
    before,
    after,
    padding: zeros ? 0 : Number(width),
    zeroWidth: zeros ? Number(width) : 0,
    precision: precision === undefined ? undefined : Number(precision),
  };
}
