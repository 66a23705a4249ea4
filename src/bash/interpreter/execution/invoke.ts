import type { Command } from "../../command/command.js";
import { Context } from "../../command/context.js";
import { brokenPipe } from "../../io/pipe.js";
import { ShellError } from "../../runtime/errors.js";
import { after, always, attempt, type Maybe } from "../../runtime/maybe.js";
import { builtins } from "../builtins/index.js";
import { findProgram, notFound } from "../commands.js";
import { FatalError } from "../errors.js";
import type { Shell } from "../shell.js";
import { callFunction } from "./functions.js";

/** These are builtins in bash, so a broken pipe ends the shell that runs them, and not the command alone. */
const builtinWriters = new Set(["echo", "printf"]);

/** Runs a function, builtin, utility, tool or script file. */
export function invoke(sh: Shell, argv: readonly string[]): Maybe<number> {
  const name = argv[0] as string;
  const defined = sh.functions.get(name);
  return defined ? callFunction(sh, name, defined.body, argv.slice(1)) : invokeCommand(sh, argv);
}

/** As `command`: functions are passed over. */
export function invokeCommand(sh: Shell, argv: readonly string[]): Maybe<number> {
  const name = argv[0] as string;
  const builtin = builtins.get(name);
  let reportAs = name;
  const run = (command: Command | undefined): Maybe<number> => {
    if (!command) return notFound(sh, name);
    reportAs = command.name;
    const io = new Context(command.name, sh);
    return always(
      () => command.run(argv.slice(1), io),
      () => io.release(),
    );
  };
  return attempt(
    () => after(builtin ?? findProgram(sh, name), run),
    (error) => {
      if (error === brokenPipe && !builtin && !builtinWriters.has(name)) return brokenPipe.exitCode;
      if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
      return after(sh.printError(error.report(reportAs)), () => error.exitCode);
    },
  );
}
