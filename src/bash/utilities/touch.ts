import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { timestamp } from "../fs/nodes.js";
import { readTime } from "./date/parse.js";
import { badUsage, eachOperand, quoted, requireOperands } from "./shared/operands.js";

export const touch: Command = defineCommand({
  name: "touch",
  summary: "Create empty files, or set their modification time",
  operands: "FILE...",
  options: {
    noCreate: { short: "c", help: "do not create files" },
    date: { short: "d", value: "DATE", help: "use this time, as for date -d" },
    t: { short: "t", value: "[[CC]YY]MMDDhhmm[.ss]", help: "use this time" },
    reference: { short: "r", value: "FILE", help: "use this file's time" },
    noDereference: { short: "h", help: "change a link, not its target" },
    a: { short: "a" },
    m: { short: "m" },
    f: { short: "f" },
  },
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    requireOperands(operands, io);
    const follow = !options.noDereference;
    const base = options.reference === undefined ? timestamp() : fs.get(options.reference, cwd, follow).mtime;
    const date = options.t === undefined ? options.date : dateOfStamp(options.t);
    const mtime = date === undefined ? base : readTime(io, date, base);
    return eachOperand(io, "touch", operands, (path) => {
      const existing = fs.find(path, cwd, follow);
      if (path === "-" || (!existing && options.noCreate)) return;
      const node = existing ?? (follow ? fs.openFile(path, cwd) : fs.get(path, cwd, false));
      if (options.m || !options.a) fs.setMetadata(node, { mtime });
    });
  },
});

function dateOfStamp(stamp: string): string {
  const [, year, month, day, hour, minute, second = "00"] =
    /^(\d\d|\d{4})?(\d\d)(\d\d)(\d\d)(\d\d)(?:\.(\d\d))?$/.exec(stamp) ?? [];
  if (!month) throw badUsage(`invalid date format ${quoted(stamp)}`, "Use YYYYMMDDhhmm, or -d DATE.");
  return `${month}/${day}${year ? `/${year}` : ""} ${hour}:${minute}:${second}`;
}
