import { randomInt } from "node:crypto";
import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { joinPath } from "../fs/paths.js";
import { ShellError } from "../runtime/errors.js";
import { badUsage, eachOperand, quoted, requireOperands } from "./shared/operands.js";

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const maxTries = 100;

export const mktemp: Command = defineCommand({
  name: "mktemp",
  summary: "Make a file with a new name, and print its path",
  operands: "[TEMPLATE]",
  options: {
    directory: { short: "d", help: "make a directory" },
    dryRun: { short: "u", help: "only print the name" },
    p: { short: "p", value: "DIR", help: "put it in DIR" },
    t: { short: "t", help: "put it in $TMPDIR or /tmp" },
    tmpdir: { value: "DIR", optional: true },
    suffix: { value: "SUFFIX", help: "add to the name" },
    quiet: { short: "q" },
  },
  notes: "TEMPLATE holds at least XXX; the default is tmp.XXXXXXXXXX in /tmp.",
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    requireOperands(operands, io, 0, 1);
    const [name = "tmp.XXXXXXXXXX"] = operands;
    const end = name.lastIndexOf("X") + 1;
    const [run] = /X{3,}$/.exec(name.slice(0, end).slice(-255)) ?? [];
    if (!run || name.includes("/", end)) {
      throw badUsage(`too few X's in template ${quoted(name)}`, "End it with XXXXXX.");
    }
    const chosen = options.p ?? options.tmpdir;
    const isPlaced = chosen !== undefined || options.t || operands.length === 0;
    const stem = name.slice(0, end - run.length);
    const prefix = isPlaced ? joinPath(chosen || io.process.getEnv("TMPDIR") || "/tmp", stem) : stem;
    const suffix = name.slice(end) + (options.suffix ?? "");
    return eachOperand(io, options.quiet ? undefined : "create", [prefix + run + suffix], (template) => {
      for (let tries = 0; tries < maxTries; tries++) {
        const path = prefix + run.replace(/X/g, () => letters.charAt(randomInt(letters.length))) + suffix;
        if (fs.find(path, cwd, false)) continue;
        if (!options.dryRun) {
          const node = options.directory ? fs.makeDirectory(path, cwd) : fs.openFile(path, cwd);
          fs.setMetadata(node, { mode: options.directory ? 0o700 : 0o600 });
        }
        return io.print(`${path}\n`);
      }
      throw new ShellError(`no free name for ${quoted(template)}`, { hint: "Use more X's." });
    });
  },
});
