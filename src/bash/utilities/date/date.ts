import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { parseChoice } from "../shared/flag-values.js";
import { badUsage, eachOperand, quoted, requireOperands } from "../shared/operands.js";
import { type Instant, instantOf } from "./calendar.js";
import { parseDate } from "./parse.js";
import { formatInstant } from "./strftime.js";
import { findZone, utc } from "./zone.js";

const defaultFormat = "%a %b %e %H:%M:%S %Z %Y";
const emailFormat = "%a, %d %b %Y %H:%M:%S %z";
const isoFormats = {
  date: "%Y-%m-%d",
  hours: "%Y-%m-%dT%H%:z",
  minutes: "%Y-%m-%dT%H:%M%:z",
  seconds: "%Y-%m-%dT%H:%M:%S%:z",
  ns: "%Y-%m-%dT%H:%M:%S,%N%:z",
};
const rfc3339Formats = { date: "%Y-%m-%d", seconds: "%Y-%m-%d %H:%M:%S%:z", ns: "%Y-%m-%d %H:%M:%S.%N%:z" };

export const date: Command = defineCommand({
  name: "date",
  summary: "Print a date and time, in the zone $TZ or UTC",
  operands: "[+FORMAT]",
  options: {
    date: { short: "d", value: "DATE", help: "such as 2024-03-15, @1710513000, yesterday or '3 days ago'" },
    utc: { short: "u", long: ["utc", "universal"], help: "use UTC" },
    iso: {
      short: "I",
      long: ["iso-8601"],
      value: "UNIT",
      optional: true,
      help: "ISO 8601, to date, minutes or seconds",
    },
    email: { short: "R", long: ["rfc-email", "rfc-2822", "rfc-822"], help: "as in email" },
    rfc3339: { long: ["rfc-3339"], value: "UNIT", help: "to date, seconds or ns" },
    reference: { short: "r", value: "FILE", help: "a file's modification time" },
    file: { short: "f", value: "FILE", help: "as -d for each line" },
  },
  notes: "FORMAT is as for strftime: %F %T, %s, %3N, %z, %Z and the rest.",
  run({ options, operands, io }) {
    requireOperands(operands, io, 0, 1);
    const { date, reference, file } = options;
    if ([date, reference, file].filter((source) => source !== undefined).length > 1) {
      throw badUsage("only one of -d, -r and -f may be given");
    }
    const format = `${chooseFormat(options, operands[0])}\n`;
    const zone = options.utc ? utc : findZone(io.process.getEnv("TZ"));
    const print = (instant: Instant): Maybe<void> => io.print(formatInstant(format, instant, zone));
    const now = instantOf(reference === undefined ? Date.now() : io.fs.get(reference, io.cwd).mtime);
    if (file === undefined) return after(print(date === undefined ? now : parseDate(date, now, zone)), () => 0);
    const printEachLine = async (): Promise<number> => {
      let status = 0;
      for await (const lines of io.lines(io.openInput(file))) {
        status |= await eachOperand(io, "read", lines, (line) => print(parseDate(line, now, zone)));
      }
      return status;
    };
    return printEachLine();
  },
});

function chooseFormat(
  { iso, rfc3339, email }: { iso?: string; rfc3339?: string; email?: true },
  operand?: string,
): string {
  if (operand !== undefined && !operand.startsWith("+")) {
    throw badUsage(`invalid date ${quoted(operand)}`, "A format starts with +, and a date follows -d. Quote each one.");
  }
  const formats = [
    operand?.slice(1),
    email && emailFormat,
    iso === undefined ? undefined : formatFor(iso || "date", "--iso-8601", isoFormats),
    rfc3339 === undefined ? undefined : formatFor(rfc3339, "--rfc-3339", rfc3339Formats),
  ].filter((format) => format !== undefined);
  if (formats.length > 1) throw badUsage("multiple output formats specified");
  return formats[0] ?? defaultFormat;
}

function formatFor(unit: string, flag: string, formats: Record<string, string>): string | undefined {
  return formats[parseChoice(unit, flag, Object.keys(formats))];
}
