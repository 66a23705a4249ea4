import type { Maybe } from "../runtime/maybe.js";
import type { Context } from "./context.js";

/** Anything that runs under a name: a utility, a builtin or a tool. */
export interface Command {
  readonly name: string;
  /** One line for listings. */
  readonly summary: string;
  /** The page that `--help` and `help NAME` print. */
  help(): string;
  /** Gives the exit code. A thrown `ShellError` is printed and becomes the exit code. */
  run(args: readonly string[], io: Context): Maybe<number>;
}
