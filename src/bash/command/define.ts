import { ShellError, UsageError } from "../runtime/errors.js";
import { mebi } from "../runtime/limits.js";
import { after, attempt, type Maybe } from "../runtime/maybe.js";
import type { Command } from "./command.js";
import type { Context } from "./context.js";
import {
  longNames,
  OptionParser,
  type OptionSpec,
  type OptionTable,
  type ParsedArguments,
  type ParserSettings,
} from "./options.js";

export interface CommandInvocation<Table extends OptionTable> extends ParsedArguments<Table> {
  /** The arguments as typed. */
  args: readonly string[];
  io: Context;
}

export interface CommandSpec<Table extends OptionTable> extends ParserSettings {
  name: string;
  summary: string;
  /** As shown in the usage line, such as `[FILE]...`. */
  operands?: string;
  /** Without a table every argument is an operand, as for `echo` and `test`. */
  options?: Table;
  /** More lines for the help. */
  notes?: string;
  /** The exit code for a bad option, where GNU's is not 1. */
  usageExitCode?: number;
  /** The exit code for every error, where 1 has another meaning, as for `grep` and `timeout`. */
  errorExitCode?: number;
  /** Turns forms that getopt cannot read, such as `tar czf` and `tail +3`, into ones that it can. */
  rewriteArguments?(args: readonly string[]): readonly string[];
  /** Lifts the limit on the length of an argument, for commands that take data or pass their arguments on. */
  longArguments?: boolean;
  run(invocation: CommandInvocation<Table>): Maybe<number>;
}

/** Eight times what Linux allows. Names, formats and flags are parsed in one step, which this keeps short. */
const longestArgument = mebi;

export function refuseLongArguments(args: readonly string[]): void {
  for (const arg of args) {
    if (arg.length <= longestArgument) continue;
    throw new UsageError(`Argument list too long: one argument has at most ${longestArgument} characters`, {
      exitCode: 126,
      hint: "Nothing was done. Give long text through a pipe or a file.",
    });
  }
}

/** One table gives the parsing, the option types and `--help`. */
export function defineCommand<const Table extends OptionTable>(spec: CommandSpec<Table>): Command {
  const parser = spec.options && new OptionParser(spec.options, spec);
  const help = (): string => helpPage(spec);
  const parse = (args: readonly string[]): ParsedArguments<Table> | undefined => {
    if (!parser) {
      return args.length === 1 && args[0] === "--help" ? undefined : { options: {}, operands: [...args], sequence: [] };
    }
    try {
      return parser.parse(args);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(error.message, {
        exitCode: spec.usageExitCode ?? spec.errorExitCode ?? 1,
        hint: optionsHint(spec),
      });
    }
  };
  const withErrorExitCode = (error: unknown): never => {
    if (!(error instanceof ShellError) || error.exitCode !== 1) throw error;
    throw new ShellError(error.message, { exitCode: spec.errorExitCode, hint: error.hint });
  };
  return {
    name: spec.name,
    summary: spec.summary,
    help,
    run(args, io) {
      if (!spec.longArguments) refuseLongArguments(args);
      // Portable scripts run `date --version` to choose between GNU's flags and BSD's.
      if (parser && args.length === 1 && args[0] === "--version") {
        return after(io.print(`${spec.name} (mcpsh, with GNU's options)\n`), () => 0);
      }
      const parsed = parse(spec.rewriteArguments?.(args) ?? args);
      if (!parsed) return after(io.print(help()), () => 0);
      const invocation = { options: parsed.options, operands: parsed.operands, sequence: parsed.sequence, args, io };
      return spec.errorExitCode ? attempt(() => spec.run(invocation), withErrorExitCode) : spec.run(invocation);
    },
  };
}

function documented(table: OptionTable = {}): [spellings: string[], spec: OptionSpec][] {
  return Object.entries(table)
    .filter(([, spec]) => spec.help)
    .map(([key, spec]) => [
      [...[...(spec.short ?? "")].map((letter) => `-${letter}`), ...longNames(key, spec).map((name) => `--${name}`)],
      spec,
    ]);
}

function optionsHint<Table extends OptionTable>({ name, options }: CommandSpec<Table>): string {
  const flags = documented(options).map(([spellings]) => spellings[0]);
  return `Nothing was done. ${flags.length > 0 ? `Options: ${flags.join(" ")}. ` : ""}See ${name} --help.`;
}

function helpPage<Table extends OptionTable>({ name, summary, operands, options, notes }: CommandSpec<Table>): string {
  const flags = documented(options).map(([spellings, { value, optional, help }]) => {
    const placeholder = value ? (optional ? `[=${value}]` : ` ${value}`) : "";
    return `  ${spellings.join(", ")}${placeholder}  ${help}`;
  });
  const usage = ["Usage:", name, flags.length > 0 && "[OPTION]...", operands].filter(Boolean).join(" ");
  return `${[usage, summary, ...flags, notes].filter(Boolean).join("\n")}\n`;
}
