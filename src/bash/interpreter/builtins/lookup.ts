import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { ShellError } from "../../runtime/errors.js";
import { after, type Maybe, mapEach } from "../../runtime/maybe.js";
import { invokeCommand } from "../execution/invoke.js";
import type { ShellProcess } from "../shell.js";
import { defineBuiltin, printed } from "./define.js";
import { builtins } from "./index.js";

const keywords = new Set(
  "! [[ ]] { } case do done elif else esac fi for function if in then time until while".split(" "),
);

interface Meaning {
  name: string;
  kind: "keyword" | "function" | "builtin" | "file";
  path?: string;
}

const isBuiltin = (name: string): boolean => name === "echo" || (builtins.has(name) && !/^(ba)?sh$/.test(name));

function meaningOf(sh: ShellProcess, name: string, onlyFiles: boolean): Maybe<Meaning | undefined> {
  if (!onlyFiles) {
    if (keywords.has(name)) return { name, kind: "keyword" };
    if (sh.functions.has(name)) return { name, kind: "function" };
    if (isBuiltin(name)) return { name, kind: "builtin" };
  }
  return after(sh.locate(name), (path) => (path === undefined ? undefined : { name, kind: "file", path }));
}

function sentence(sh: ShellProcess, { name, kind, path }: Meaning): string {
  if (kind === "function") return `${name} is a function\n${sh.functions.get(name)?.definition}`;
  return `${name} is ${path ?? `a shell ${kind}`}`;
}

/** Prints what each name means, and gives how many mean nothing. */
function explain(
  sh: ShellProcess,
  io: Context,
  names: readonly string[],
  show: ((meaning: Meaning) => string | undefined) | "sentence",
  onlyFiles = false,
): Maybe<number> {
  const explainOne = (name: string): Maybe<boolean> =>
    after(meaningOf(sh, name, onlyFiles), (meaning) => {
      if (!meaning) return after(show === "sentence" ? io.warn(`${name}: not found`) : undefined, () => false);
      const line = show === "sentence" ? sentence(sh, meaning) : show(meaning);
      return after(printed(io, line === undefined ? [] : [line]), () => true);
    });
  return after(
    mapEach(names, (name) => after(io.budget.spend(256), () => explainOne(name))),
    (found) => found.filter((isFound) => !isFound).length,
  );
}

const failIfAny = (count: number): number => (count > 0 ? 1 : 0);

export const lookupBuiltins: Command[] = [
  defineBuiltin({
    name: "type",
    summary: "Say what a name means",
    operands: "NAME...",
    options: {
      t: { short: "t", help: "one word: keyword, function, builtin or file" },
      p: { short: "p", help: "the path, if it means a file" },
      P: { short: "P", help: "the path, whatever else it means" },
    },
    run(sh, { options, operands, io }) {
      const brief = ({ kind, path }: Meaning): string | undefined => (options.t ? kind : path);
      const show = options.t || options.p || options.P ? brief : "sentence";
      return after(explain(sh, io, operands, show, options.P), failIfAny);
    },
  }),
  defineBuiltin({
    name: "command",
    longArguments: true,
    summary: "Run a command, passing over functions",
    operands: "NAME [ARG]...",
    options: {
      v: { short: "v", help: "print the name or path if it exists" },
      V: { short: "V", help: "say what it means" },
      p: { short: "p" },
    },
    run(sh, { options, operands, io }) {
      if (operands.length === 0) return 0;
      if (!options.v && !options.V) return invokeCommand(sh, operands);
      const missing = explain(sh, io, operands, options.V ? "sentence" : ({ name, path }) => path ?? name);
      return after(missing, (count) => (count === operands.length ? 1 : 0));
    },
  }),
  defineBuiltin({
    name: "builtin",
    longArguments: true,
    summary: "Run a builtin, passing over functions",
    operands: "NAME [ARG]...",
    options: {},
    run(sh, { operands }) {
      const [name] = operands;
      if (name !== undefined && !isBuiltin(name)) throw new ShellError(`${name}: not a shell builtin`);
      return name === undefined ? 0 : invokeCommand(sh, operands);
    },
  }),
  defineBuiltin({
    name: "hash",
    summary: "Check that commands exist",
    operands: "[NAME]...",
    options: { r: { short: "r" } },
    run(sh, { operands, io }) {
      const missing = explain(sh, io, operands, () => undefined);
      return after(missing, failIfAny);
    },
  }),
];
