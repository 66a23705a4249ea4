import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { wordInTurns } from "../../io/long-quoting.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { compareText } from "../../text/text.js";
import { type OptionName, setOptions, shoptOptions } from "../options.js";
import type { ShellProcess } from "../shell.js";
import { arrayText } from "../variables/describe.js";
import { Positional } from "../variables/positional.js";
import { defineBuiltin, printed, printedEach } from "./define.js";

/** Settings about terminals and history, which change nothing here. */
const ignoredOptions = ["hashall", "histexpand", "history", "monitor", "notify", "emacs", "vi"];
const ignoredLetters = "hHmb";
const ignoredShopts = ["checkwinsize", "histappend", "cmdhist", "huponexit"];

const setNames = Object.keys(setOptions) as OptionName[];
const letterNames = new Map(Object.entries(setOptions).map(([name, letter]) => [letter as string, name]));

function switchOption(sh: ShellProcess, name: string, on: boolean): void {
  if (Object.hasOwn(setOptions, name)) sh.setOption(name as OptionName, on);
  else if (!ignoredOptions.includes(name)) {
    throw new UsageError(`unsupported option ${name}`, { hint: `Options for -o: ${setNames.join(" ")}` });
  }
}

/**
 * Applies leading `-eu`, `+x` and `-o name`, for `set` and for `bash`. Letters in `extra` are the caller's.
 * Gives the operands, with a leading `--` left in.
 */
export function applySettings(
  sh: ShellProcess,
  args: readonly string[],
  extra = "",
): { operands: string[]; seen: string } {
  let seen = "";
  let index = 0;
  for (let arg = args[0]; arg !== undefined && /^[-+][^-]/.test(arg); arg = args[index]) {
    index++;
    for (const letter of arg.slice(1)) {
      if (extra.includes(letter)) seen += letter;
      else if (!ignoredLetters.includes(letter)) {
        const name = letter === "o" ? args[index++] : letterNames.get(letter);
        switchOption(sh, name ?? `-${letter}`, arg.startsWith("-"));
      }
    }
  }
  return { operands: args.slice(index), seen };
}

function stateLine(sh: ShellProcess, name: OptionName, reusableAs?: "set" | "shopt"): string {
  const on = sh.options[name];
  if (!reusableAs) return `${name.padEnd(15)}\t${on ? "on" : "off"}`;
  return reusableAs === "set" ? `set ${on ? "-" : "+"}o ${name}` : `shopt -${on ? "s" : "u"} ${name}`;
}

function printVariables(sh: ShellProcess, io: Context): Maybe<number> {
  for (const [, variable] of sh.variables.entries()) io.deriveFrom(variable);
  const variables = [...sh.variables.entries()]
    .flatMap(([name, { value }]) => (value === undefined ? [] : { name, value }))
    .sort((left, right) => compareText(left.name, right.name));
  return printedEach(io, variables, ({ name, value }) => {
    const shown = typeof value === "string" ? value && wordInTurns(value, io.budget) : arrayText(value, io.budget);
    return after(shown, (text) => `${name}=${text}`);
  });
}

export const settingBuiltins: Command[] = [
  defineBuiltin({
    name: "set",
    longArguments: true,
    summary: "Set options for this call, or the positional parameters",
    operands: "[-aeEfnuxCT] [-o NAME] [--] [ARG]...",
    notes: `Names: ${setNames.join(" ")}. + turns one off.`,
    run(sh, { operands: args, io }): Maybe<number> {
      const [first] = args;
      if (first === undefined) return printVariables(sh, io);
      if (args.length === 1 && /^[-+]o$/.test(first)) {
        const lines = setNames.map((name) => stateLine(sh, name, first === "+o" ? "set" : undefined));
        return printed(io, lines);
      }
      const { operands } = applySettings(sh, args);
      const [marker] = operands;
      if (marker?.startsWith("--") && marker !== "--") throw new UsageError(`unsupported option ${marker}`);
      if (marker === "--" || (marker === "-" && operands.length > 1)) sh.positional = new Positional(operands, 1);
      else if (marker !== undefined && marker !== "-") sh.positional = new Positional(operands);
      if (sh.tracker && marker !== undefined) sh.tracker.positional = sh.tracker.all;
      return 0;
    },
  }),
  defineBuiltin({
    name: "shopt",
    summary: "Set or show pattern and pipeline options for this call",
    operands: "[NAME]...",
    options: {
      s: { short: "s", help: "turn on" },
      u: { short: "u", help: "turn off" },
      q: { short: "q", help: "only test" },
      p: { short: "p", help: "print as commands" },
      o: { short: "o", help: "the options of set -o" },
    },
    notes: `Names: ${shoptOptions.join(" ")}`,
    run(sh, { options, operands, io }) {
      const known: readonly OptionName[] = options.o ? setNames : shoptOptions;
      const unknown = operands.find((name) => ![...known, ...ignoredShopts].includes(name));
      if (unknown) throw new ShellError(`unsupported option ${unknown}`, { hint: `Options: ${known.join(" ")}` });
      const names = operands.length > 0 ? (operands.filter((name) => name in sh.options) as OptionName[]) : known;
      const change = options.s ?? (options.u && false);
      if (change !== undefined && operands.length > 0) {
        for (const name of names) sh.setOption(name, change);
        return 0;
      }
      const shown = options.q ? [] : names.filter((name) => change === undefined || sh.options[name] === change);
      const lines = shown.map((name) => stateLine(sh, name, options.p && (options.o ? "set" : "shopt")));
      return printed(io, lines, operands.length === 0 || names.every((name) => sh.options[name]) ? 0 : 1);
    },
  }),
];
