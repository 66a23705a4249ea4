import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { type CommandInvocation, type CommandSpec, defineCommand } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import { joinEach } from "../../io/pieces.js";
import { ShellError } from "../../runtime/errors.js";
import { after, attempt, each, type Maybe } from "../../runtime/maybe.js";
import { preview } from "../../text/text.js";
import { FatalError } from "../errors.js";
import type { ShellProcess } from "../shell.js";

interface BuiltinSpec<Table extends OptionTable> extends Omit<CommandSpec<Table>, "run"> {
  run(sh: ShellProcess, invocation: CommandInvocation<Table>): Maybe<number>;
}

/** A command that works on the shell that runs it. */
export function defineBuiltin<const Table extends OptionTable>(spec: BuiltinSpec<Table>): Command {
  return defineCommand({
    optionsFirst: true,
    usageExitCode: 2,
    ...spec,
    run: (invocation) => spec.run(invocation.io.process as ShellProcess, invocation),
  });
}

/** Acts on every operand, though some fail. The status is 1 if any did. */
export function eachOperand(
  io: Context,
  operands: readonly string[],
  act: (operand: string) => unknown,
): Maybe<number> {
  let status = 0;
  const report = (error: unknown): Maybe<void> => {
    if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
    status = 1;
    return io.printError(error.report(io.name));
  };
  const acted = each(operands, (operand) =>
    after(
      attempt(() => act(operand), report),
      () => io.budget.spend(64),
    ),
  );
  return after(acted, () => status);
}

export function printed(io: Context, lines: readonly string[], status = 0): Maybe<number> {
  return printedEach(io, lines, (line) => line, status);
}

/** Prints a line for each item. */
export function printedEach<T>(
  io: Context,
  items: readonly T[],
  show: (item: T) => Maybe<string>,
  status = 0,
): Maybe<number> {
  const text = joinEach(items, "", io.budget, (item) => after(show(item), (line) => `${line}\n`));
  return after(text, (lines) => after(io.print(lines), () => status));
}

export function wholeNumber(text: string): number {
  if (!/^\s*\+?\d+\s*$/.test(text)) throw new ShellError(`${preview(text)}: invalid number`);
  return Number(text);
}
