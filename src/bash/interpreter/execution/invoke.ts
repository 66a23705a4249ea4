import type { Command } from "../../command/command.js";
import { Context } from "../../command/context.js";
import { closingFiles } from "../../fs/closing.js";
import { brokenPipe } from "../../io/pipe.js";
import { ShellError } from "../../runtime/errors.js";
import { after, always, attempt, type Maybe } from "../../runtime/maybe.js";
import { preview } from "../../text/text.js";
import { builtins } from "../builtins/index.js";
import { findProgram, notFound } from "../commands.js";
import { FatalError } from "../errors.js";
import type { ShellProcess } from "../shell.js";
import { runTracked } from "../taint/commands.js";
import { callFunction } from "./functions.js";

/** These are builtins in bash, so a broken pipe ends the shell that runs them, and not the command alone. */
const builtinWriters = new Set(["echo", "printf"]);

/** Runs a function, builtin, utility, tool or script file. */
export function invoke(sh: ShellProcess, argv: readonly string[]): Maybe<number> {
  const name = argv[0] as string;
  const defined = sh.functions.get(name);
  return defined ? callFunction(sh, name, defined.body, argv.slice(1)) : invokeCommand(sh, argv);
}

/** As `command`: functions are passed over. */
export function invokeCommand(sh: ShellProcess, argv: readonly string[]): Maybe<number> {
  const name = argv[0] as string;
  const builtin = builtins.get(name);
  let found: Command | undefined;
  const run = (command: Command | undefined): Maybe<number> => {
    if (!command) return notFound(sh, name);
    found = command;
    const args = argv.slice(1);
    if (!sh.run.failures.exist) return runCommand(sh, command, args);
    return runTracked(sh, command.name, args, builtin !== undefined, () => runCommand(sh, command, args));
  };
  return attempt(
    () => after(builtin ?? findProgram(sh, name), run),
    (error) => {
      if (error === brokenPipe && !builtin && !builtinWriters.has(name)) return brokenPipe.exitCode;
      if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
      const report = error.report(found?.name ?? name);
      const noted = found ? undefined : noteMissing(sh, name, error, report);
      return after(noted, () => after(sh.printError(report), () => error.exitCode));
    },
  );
}

function runCommand(sh: ShellProcess, command: Command, args: readonly string[]): Maybe<number> {
  const io = new Context(command.name, sh, args);
  return always(
    () => (io.fs.hasMounts ? runWithMounts(command, args, io) : command.run(args, io)),
    () => io.end(),
  );
}

function runWithMounts(command: Command, args: readonly string[], io: Context): Maybe<number> {
  io.hostFiles = [];
  // For a search, status 1 would say that nothing matches.
  const trouble = /grep$|^rg$/.test(command.name) ? 2 : 1;
  const run = (): Maybe<number> =>
    after(command.run(args, io), (status) => (io.isIncomplete ? Math.max(status, trouble) : status));
  return closingFiles(io.hostFiles, run);
}

/** A misspelt or unavailable tool is a failed call too, and so is a missing program such as `curl`. */
function noteMissing(sh: ShellProcess, name: string, error: ShellError, report: string): Maybe<void> {
  sh.fail(`${preview(name)} (${error.message})`, report);
  return sh.run.commands.noteMissing(name, error, sh.descriptors[2]?.output?.isShown === true);
}
