import { ShellError } from "../runtime/errors.js";

/** Abandons the rest of the script's current line, as bash does for `$((1/0))` or a bad substitution. */
export class ExpansionError extends ShellError {}

/** Ends the shell process, as `set -u` and `${x?}` do. */
export class FatalError extends ExpansionError {}

/** The script was not run at all. */
export class ScriptSyntaxError extends ShellError {
  /** More input could complete the script. */
  readonly incomplete: boolean;

  constructor(message: string, hint: string, incomplete: boolean) {
    super(message, { exitCode: 2, hint });
    this.incomplete = incomplete;
  }
}
