import { parse } from "unbash";
import { compileFunction } from "./execution/functions.js";
import { ScriptText } from "./parse.js";
import type { ShellFunction } from "./shell.js";
import { type ArrayKey, ShellArray } from "./variables/shell-array.js";
import { Variable, type Variables } from "./variables/variables.js";

export interface SavedVariable {
  name: string;
  attributes: string;
  value?: string | { associative: boolean; elements: [ArrayKey, string][] };
}

export interface SavedFunction {
  definition: string;
  exported: boolean;
}

/** What carries over between runs, as plain JSON. */
export interface InterpreterState {
  cwd: string;
  /** `$?` */
  status?: number;
  variables: SavedVariable[];
  functions: SavedFunction[];
}

export function saveState(
  cwd: string,
  variables: Variables,
  functions: ReadonlyMap<string, ShellFunction>,
): InterpreterState {
  return {
    cwd,
    variables: Array.from(variables.entries(), ([name, variable]) => saveVariable(name, variable)),
    functions: Array.from(functions.values(), saveFunction),
  };
}

export function saveVariable(name: string, { attributes, value }: Variable): SavedVariable {
  if (value === undefined) return { name, attributes };
  const saved = typeof value === "string" ? value : { associative: value.associative, elements: value.pairs() };
  return { name, attributes, value: saved };
}

export function saveFunction({ definition, exported }: ShellFunction): SavedFunction {
  return { definition, exported };
}

export function restoreVariables({ variables }: InterpreterState): [string, Variable][] {
  return variables.map((saved) => [saved.name, restoreVariable(saved)]);
}

export function restoreVariable({ attributes, value }: SavedVariable): Variable {
  if (typeof value !== "object") return new Variable(value, attributes);
  const array = ShellArray.create(value.associative);
  for (const [key, element] of value.elements) array.set(key, element);
  return new Variable(array, attributes);
}

export function restoreFunctions({ functions }: InterpreterState): Map<string, ShellFunction> {
  return new Map(functions.map(restoreFunction));
}

export function restoreFunction({ definition, exported }: SavedFunction): [string, ShellFunction] {
  const source = new ScriptText(definition);
  const node = parse(definition).commands[0]?.command;
  if (node?.type !== "Function") throw source.syntaxError("a saved function is damaged", 0);
  return [node.name.value, { ...compileFunction(node, source), exported }];
}
