import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { after, each } from "../runtime/maybe.js";
import { quoted } from "./shared/operands.js";

export const env: Command = defineCommand({
  name: "env",
  longArguments: true,
  summary: "Run a command with changed variables, or print them",
  operands: "[NAME=VALUE]... [COMMAND [ARG]...]",
  options: {
    ignoreEnvironment: { short: "i", help: "start with no variables" },
    unset: { short: "u", value: "NAME", repeat: true, help: "remove a variable" },
    chdir: { short: "C", value: "DIR", help: "run in DIR" },
    null: { short: "0", help: "end each with NUL" },
  },
  optionsFirst: true,
  errorExitCode: 125,
  run({ options, operands, io }) {
    const hasDash = operands[0] === "-";
    const env = new Map(options.ignoreEnvironment || hasDash ? [] : io.process.environment());
    for (const name of options.unset ?? []) env.delete(name);
    let at = Number(hasDash);
    for (let word = operands[at]; word?.includes("="); word = operands[++at]) {
      const equals = word.indexOf("=");
      env.set(word.slice(0, equals), word.slice(equals + 1));
    }
    if (at === operands.length) {
      const printed = each([...env], ([name, value]) => io.print(`${name}=${value}${options.null ? "\0" : "\n"}`));
      return after(printed, () => 0);
    }
    const { chdir } = options;
    if (chdir !== undefined && io.fs.find(chdir, io.cwd)?.type !== "directory") {
      throw new ShellError(`cannot change directory to ${quoted(chdir)}`);
    }
    return io.process.spawn(operands.slice(at), { env, cwd: chdir && io.fs.realPath(chdir, io.cwd) });
  },
});
