import type { Command } from "../../command/command.js";
import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { type Int, plainInteger, wrap } from "../arithmetic/integers.js";
import { binaryPredicates, integerPredicates, unaryPredicates } from "../execution/predicates.js";
import type { ShellProcess } from "../shell.js";

const quotingHint = 'Quote each variable, as in [ "$x" = y ], or use [[ ]].';
const maxNesting = 200;

function integer(text: string): Int {
  const plain = plainInteger(text);
  if (plain !== undefined) return plain;
  const value = /^\s*[-+]?\d{1,40}[ \t]*$/.test(text) ? BigInt(text.trim()) : undefined;
  if (value !== undefined && BigInt.asIntN(64, value) === value) return wrap(value);
  const hint = /^-?\d*\.\d+$/.test(text) ? "Compare decimals with awk, bc or jq." : undefined;
  throw new UsageError(`${preview(text)}: integer expression expected`, { hint });
}

function isBinary(operator: string | undefined): operator is string {
  return operator !== undefined && (integerPredicates.has(operator) || binaryPredicates.has(operator));
}

function binary(sh: ShellProcess, left: string, operator: string, right: string): boolean {
  const numbers = integerPredicates.get(operator);
  return numbers ? numbers(integer(left), integer(right)) : binaryPredicates.get(operator)?.(sh, left, right) === true;
}

/** Up to four arguments, POSIX decides by their number, so that `[ ! = ! ]` compares. */
function decide(sh: ShellProcess, args: readonly string[]): boolean {
  const [first = "", second = "", third = ""] = args;
  if (args.length <= 1) return first !== "";
  if (args.length === 3) {
    if (isBinary(second)) return binary(sh, first, second, third);
    if (second === "-a" || second === "-o") return second === "-a" ? !!(first && third) : !!(first || third);
  }
  if (args.length <= 4 && first === "!") return !decide(sh, args.slice(1));
  if (args.length === 2) {
    const holds = unaryPredicates.get(first);
    if (!holds) throw new UsageError(`${preview(first)}: unary operator expected`, { hint: quotingHint });
    return holds(sh, second);
  }
  if (args.length <= 4 && first === "(" && args.at(-1) === ")") return decide(sh, args.slice(1, -1));
  if (args.length === 3) throw new UsageError(`${preview(second)}: binary operator expected`, { hint: quotingHint });
  return parseLong(sh, args);
}

function parseLong(sh: ShellProcess, args: readonly string[]): boolean {
  let at = 0;
  const take = (token: string): boolean => args[at] === token && ++at > 0;
  const either = (depth: number): boolean => {
    let holds = both(depth);
    while (take("-o")) holds = both(depth) || holds;
    return holds;
  };
  const both = (depth: number): boolean => {
    let holds = term(depth);
    while (take("-a")) holds = term(depth) && holds;
    return holds;
  };
  const term = (depth: number): boolean => {
    const first = args[at++];
    if (first === undefined || depth > maxNesting) throw new UsageError("argument expected", { hint: quotingHint });
    if (first === "!") return !term(depth + 1);
    if (first === "(") {
      const holds = either(depth + 1);
      if (!take(")")) throw new UsageError("')' expected");
      return holds;
    }
    const [second, third] = [args[at], args[at + 1]];
    if (isBinary(second) && third !== undefined) {
      at += 2;
      return binary(sh, first, second, third);
    }
    const holds = second === undefined ? undefined : unaryPredicates.get(first);
    return holds ? holds(sh, args[at++] as string) : first !== "";
  };
  const holds = either(0);
  if (at < args.length) throw new UsageError("too many arguments", { hint: quotingHint });
  return holds;
}

const summary = "Test strings, integers and files";
const help = (): string => `Usage: test EXPRESSION, or [ EXPRESSION ]
${summary}
  -z S, -n S, S = S, S != S  strings
  N -eq N, -ne -lt -le -gt -ge  integers
  -e PATH, -f -d -s -x -L, A -nt B  files
  ! E, E -a E, E -o E, ( E )  logic
`;

export const testBuiltins: Command[] = [
  { name: "test", summary, help, run: (args, io) => (decide(io.process as ShellProcess, args) ? 0 : 1) },
  {
    name: "[",
    summary,
    help,
    run(args, io) {
      if (args.at(-1) !== "]") throw new UsageError("missing ']'", { hint: "Put a space before the ]." });
      return decide(io.process as ShellProcess, args.slice(0, -1)) ? 0 : 1;
    },
  },
];
