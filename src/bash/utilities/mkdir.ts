import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { after, each, type Maybe } from "../runtime/maybe.js";
import { parseMode } from "./shared/files/mode.js";
import { eachOperand, quoted, requireOperands } from "./shared/operands.js";

export const mkdir: Command = defineCommand({
  name: "mkdir",
  summary: "Make directories",
  operands: "DIRECTORY...",
  options: {
    parents: { short: "p", help: "make missing parents; no error if it exists" },
    mode: { short: "m", value: "MODE", help: "permissions, as for chmod" },
    verbose: { short: "v", help: "name each directory made" },
  },
  run({ options, operands, io }) {
    requireOperands(operands, io);
    const mode = options.mode === undefined ? undefined : parseMode(options.mode)(0o777, true);
    const make = (path: string, mode?: number): Maybe<void> => {
      if (options.parents && io.fs.find(path, io.cwd)?.type === "directory") return undefined;
      io.fs.setMetadata(io.fs.makeDirectory(path, io.cwd), { mode });
      return options.verbose ? io.print(`mkdir: created directory ${quoted(path)}\n`) : io.budget.spend(path.length);
    };
    return eachOperand(io, "create directory", operands, (path) =>
      after(
        each(options.parents ? missingParents(io, path) : [], (parent) => make(parent)),
        () => make(path, mode),
      ),
    );
  },
});

function missingParents(io: Context, path: string): string[] {
  if (!io.fs.isMissing(path, io.cwd)) return [];
  return [...path.matchAll(/[^/](?=\/+[^/])/g)].map(({ index }) => path.slice(0, index + 1));
}
