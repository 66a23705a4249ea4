import { parse } from "unbash";
import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { compareText, preview } from "../../text/text.js";
import { compileArrayValue } from "../execution/assignments.js";
import { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { type ArrayItem, asArray, assign, assignArray, rejectReadonly, resolve, unset } from "../variables/access.js";
import { attributeLetters, declaration } from "../variables/describe.js";
import { parseReference, type Reference, requireReference } from "../variables/reference.js";
import type { Variable } from "../variables/variables.js";
import { defineBuiltin, eachOperand, printed, printedEach } from "./define.js";

/** Flags given with `-`, and with `+`, which takes an attribute away. */
interface Flags {
  on: string;
  off: string;
}

interface Kind {
  name: string;
  summary: string;
  letters: string;
  /** The attribute that the command itself stands for. */
  implies?: string;
}

/** The longest quoted list, which is parsed without a pause. */
const longestList = 256 * 1024;
const storedAttributes = "ilnrux";
const flagHelp =
  "-a array, -A associative, -i integer, -x export, -r read-only, -n nameref, -g global, -f functions, -p print";

function readFlags(args: string[], { letters, implies = "" }: Kind): [Flags, string[]] {
  const flags = { on: "", off: "" };
  let index = 0;
  for (let arg = args[0]; arg !== undefined && /^[-+].{1,99}$/s.test(arg); arg = args[index]) {
    index++;
    if (arg === "--") break;
    const unknown = [...arg.slice(1)].find((letter) => !letters.includes(letter));
    if (unknown) throw new UsageError(`unsupported option -${unknown}`, { hint: `Options: -${letters}` });
    flags[arg.startsWith("-") ? "on" : "off"] += arg.slice(1);
  }
  const unexports = implies === "x" && flags.on.includes("n");
  return [
    unexports ? { on: flags.on.replace("n", ""), off: "x" } : { ...flags, on: flags.on + implies },
    args.slice(index),
  ];
}

function declaring(kind: Kind): Command {
  return defineBuiltin({
    name: kind.name,
    summary: kind.summary,
    operands: `[-${kind.letters}] [NAME[=VALUE]]...`,
    longArguments: true,
    notes: kind.implies ? undefined : flagHelp,
    run(sh, { operands: args, io }) {
      const arrays = sh.arrayArguments;
      sh.arrayArguments = undefined;
      const [flags, operands] = readFlags(args, kind);
      if (kind.name === "local" && !sh.variables.inFunction) {
        throw new ShellError("can only be used in a function", { hint: "Assign without local." });
      }
      if (/f/i.test(flags.on)) return declareFunctions(sh, io, flags, operands);
      if (operands.length === 0) return printVariables(io, listVariables(sh, flags, kind.name === "local"));
      if (flags.on.includes("p") && !kind.implies)
        return eachOperand(io, operands, (name) => printVariable(sh, io, name));
      const scope = kind.implies ? "visible" : flags.on.includes("g") ? "global" : "local";
      return eachOperand(io, operands, (operand) => declare(sh, operand, flags, scope, arrays?.get(operand)));
    },
  });
}

function listVariables(sh: ShellProcess, { on }: Flags, onlyLocal: boolean): [string, Variable][] {
  const wanted = [...on.replace(/[pg]/g, "")];
  return [...sh.variables.entries()]
    .filter(([name]) => !onlyLocal || sh.variables.isLocal(name))
    .filter(([, variable]) => wanted.every((letter) => attributeLetters(variable).includes(letter)))
    .sort(([left], [right]) => compareText(left, right));
}

function printVariables(io: Context, variables: [string, Variable][]): Maybe<number> {
  for (const [, variable] of variables) io.deriveFrom(variable);
  return printedEach(io, variables, ([name, variable]) => declaration(name, variable, io.budget));
}

function printVariable(sh: ShellProcess, io: Context, name: string): Maybe<number> {
  const variable = sh.variables.get(name);
  if (!variable) throw new ShellError(`${name}: not found`);
  return printVariables(io, [[name, variable]]);
}

function declareFunctions(sh: ShellProcess, io: Context, { on, off }: Flags, operands: string[]): Maybe<number> {
  const names = operands.length > 0 ? operands : [...sh.functions.keys()].sort(compareText);
  const changesExport = (on + off).includes("x") && operands.length > 0;
  const lines: string[] = [];
  let status = 0;
  for (const name of names) {
    const defined = sh.functions.get(name);
    if (!defined && changesExport) throw new ShellError(`${name}: not a function`);
    if (!defined) status = 1;
    else if (changesExport) sh.setFunction(name, { ...defined, exported: on.includes("x") });
    else if (on.includes("r")) throw new UsageError("read-only functions are not supported");
    else if (!on.includes("F")) lines.push(defined.definition);
    else lines.push(operands.length > 0 ? name : `declare -f${defined.exported ? "x" : ""} ${name}`);
  }
  return printed(io, lines, status);
}

function declare(
  sh: ShellProcess,
  operand: string,
  flags: Flags,
  scope: "visible" | "local" | "global",
  given: ArrayItem[] | undefined,
): Maybe<void> {
  const [, target = "", plus, value] = /^([^=[+]*(?:\[.*?\])?)(?:(\+?)=(.*))?$/s.exec(operand) ?? [];
  const reference = parseReference(sh, target);
  if (!reference) throw new ShellError(`${preview(operand)}: not a valid identifier`);
  return after(given ?? quotedArray(sh, flags, value), (items) => {
    const apply = (): void => define(sh, reference, flags, items ?? value, plus === "+");
    if (scope === "local" && sh.variables.inFunction && !sh.variables.isLocal(reference.name)) {
      rejectReadonly(sh, reference.name);
      sh.variables.declareLocal(reference.name);
    }
    if (scope === "global") sh.variables.withGlobal(reference.name, apply);
    else apply();
  });
}

/** `declare -a "x=(1 2)"`: the list arrives as text. */
function quotedArray(sh: ShellProcess, { on }: Flags, value: string | undefined): Maybe<ArrayItem[] | undefined> {
  if (!/a/i.test(on) || !value?.startsWith("(") || !value.endsWith(")")) return undefined;
  if (value.length > longestList) {
    throw new ShellError(`a quoted list has at most ${longestList} characters`, { hint: "Use mapfile, or read -a." });
  }
  const source = new ScriptText(`_=${value}`);
  const script = parse(source.text);
  source.rejectErrors(script);
  const command = script.commands[0]?.command;
  const [assignment] = command?.type === "Command" ? command.prefix : [];
  if (assignment?.type !== "Assignment" || assignment.value.type !== "ArrayValue") return undefined;
  return compileArrayValue(assignment.value, source)(sh);
}

function define(
  sh: ShellProcess,
  written: Reference,
  { on, off }: Flags,
  value: string | ArrayItem[] | undefined,
  append: boolean,
): void {
  const isAboutNameref = (on + off).includes("n");
  const reference = isAboutNameref ? written : resolve(sh, written);
  const { name } = reference;
  if (value !== undefined || off.includes("r")) rejectReadonly(sh, name);
  const variable = sh.variables.own(name);
  const lost = off + (on.includes("l") ? "u" : "") + (on.includes("u") ? "l" : "");
  const kept = (letter: string): boolean => (variable.has(letter) || on.includes(letter)) && !lost.includes(letter);
  // Read-only and nameref take effect after the assignment, which they would otherwise refuse or divert.
  const attributes = [...storedAttributes].filter(kept).join("");
  variable.attributes = attributes.replace(isAboutNameref ? /[rn]/g : /r/, "");
  try {
    if (/a/i.test(on) && asArray(sh, variable, on.includes("A")).associative !== on.includes("A")) {
      throw new ShellError(`${name}: cannot change the kind of an array`, { hint: `Run unset ${name} first.` });
    }
    if (on.includes("n") && typeof value === "string") requireReference(sh, value);
    if (typeof value === "string") assign(sh, reference, value, append);
    else if (value) assignArray(sh, name, value, append);
  } finally {
    variable.attributes = attributes + (variable.has("x") && !attributes.includes("x") ? "x" : "");
  }
}

const allLetters = "aAfFgilnprux";

export const declarationBuiltins: Command[] = [
  declaring({ name: "declare", summary: "Declare variables and their attributes", letters: allLetters }),
  declaring({ name: "typeset", summary: "Declare variables and their attributes", letters: allLetters }),
  declaring({ name: "local", summary: "Declare a function's own variables", letters: allLetters }),
  declaring({
    name: "export",
    summary: "Pass variables, or with -f functions, to commands",
    letters: "fnp",
    implies: "x",
  }),
  declaring({ name: "readonly", summary: "Forbid changes to variables", letters: "aAfp", implies: "r" }),
  defineBuiltin({
    name: "unset",
    summary: "Remove variables, array elements or functions",
    operands: "NAME...",
    options: {
      f: { short: "f", help: "functions" },
      v: { short: "v", help: "variables" },
      n: { short: "n", help: "a nameref itself" },
    },
    run: (sh, { options, operands, io }) =>
      eachOperand(io, operands, (name) => {
        const isFunction = options.f || (!options.v && !sh.variables.get(name) && sh.functions.has(name));
        if (isFunction) sh.setFunction(name, undefined);
        else if (options.n) sh.variables.unset(name);
        else {
          const reference = (options.v ? requireReference : parseReference)(sh, name);
          if (reference) unset(sh, reference);
        }
      }),
  }),
];
