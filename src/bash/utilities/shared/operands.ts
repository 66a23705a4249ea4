import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { after, attempt, each, type Maybe } from "../../runtime/maybe.js";
import { singleQuote } from "../../text/quote.js";

const longestShown = 4096;
const unitsPerOperand = 64;

/** A path or an argument as GNU's messages show it. */
export function quoted(text: string): string {
  const shown = text.length > longestShown ? `${text.slice(0, 200)}…` : text;
  return shown.includes("'") && /^[\p{L}\p{N} %'+,./:@_-]+$/u.test(shown) ? `"${shown}"` : singleQuote(shown);
}

export function badUsage(message: string, hint?: string): UsageError {
  return new UsageError(message, { exitCode: 1, hint });
}

const seeHelp = (io: Context): string => `Nothing was done. See ${io.name} --help.`;

export function refuseExtraOperands(operands: readonly string[], io: Context, most: number): void {
  const extra = operands[most];
  if (extra !== undefined) throw badUsage(`extra operand ${quoted(extra)}`, seeHelp(io));
}

export function requireOperands(operands: readonly string[], io: Context, least = 1, most = Infinity): void {
  refuseExtraOperands(operands, io, most);
  if (operands.length < least) throw badUsage("missing operand", seeHelp(io));
}

/**
 * Whether the work went well. It fails by giving `false`, or by an error that is reported as
 * `cannot ACTION 'PATH'`. Without an action nothing is reported.
 */
export function tryTo(
  io: Context,
  action: string | undefined,
  path: string,
  work: () => Maybe<unknown>,
): Maybe<boolean> {
  return attempt(
    () => after(work(), (result) => result !== false),
    (error) => {
      if (!(error instanceof ShellError)) throw error;
      if (action === undefined) return false;
      const reported =
        error instanceof FileError
          ? io.warn(`cannot ${action} ${quoted(path)}: ${error.reason}`)
          : io.printError(error.report(io.name));
      return after(reported, () => false);
    },
  );
}

/** Tries the work on every operand. The result is 1 if any failed. */
export function eachOperand(
  io: Context,
  action: string | undefined,
  operands: readonly string[],
  work: (operand: string) => Maybe<unknown>,
): Maybe<number> {
  let status = 0;
  const visit = (operand: string): Maybe<void> =>
    after(
      tryTo(io, action, operand, () => work(operand)),
      (succeeded) => {
        if (!succeeded) status = 1;
        return io.budget.spend(unitsPerOperand + operand.length);
      },
    );
  return after(each(operands, visit), () => status);
}
