import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { timestamp } from "../fs/nodes.js";
import { epochMsOf, instantOf } from "./date/calendar.js";
import { parseDate, parseTouchStamp } from "./date/parse.js";
import { findZone } from "./date/zone.js";
import { eachOperand, requireOperands } from "./files/operands.js";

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
    let mtime = options.reference === undefined ? timestamp() : fs.get(options.reference, cwd, follow).mtime;
    const text = options.t ?? options.date;
    if (text !== undefined) {
      const parse = options.t === undefined ? parseDate : parseTouchStamp;
      mtime = epochMsOf(parse(text, instantOf(mtime), findZone(io.process.getEnv("TZ"))));
    }
    return eachOperand(io, "touch", operands, (path) => {
      const existing = fs.find(path, cwd, follow);
      if (path === "-" || (!existing && options.noCreate)) return;
      const node = existing ?? (follow ? fs.openFile(path, cwd) : fs.get(path, cwd, false));
      if (options.m || !options.a) fs.setMetadata(node, { mtime });
    });
  },
});
