import { mebi } from "../../runtime/limits.js";
import { changeCase, compacted } from "../../text/text.js";
import { evaluate } from "../arithmetic/evaluate.js";
import { add } from "../arithmetic/integers.js";
import { ExpansionError } from "../errors.js";
import type { ShellProcess } from "../shell.js";
import { trackerOf } from "../taint/tracker.js";
import { readElement, taintArray, taintElement, taintScalar } from "../taint/variables.js";
import { assignDynamic, dynamicVariables } from "./dynamic.js";
import { isWholeArray, parseReference, type Reference } from "./reference.js";
import { type ArrayKey, ShellArray } from "./shell-array.js";
import type { Variable, VariableValue } from "./variables.js";

/** One element of `name=(...)`. */
export type ArrayItem = string | KeyedItem;

interface KeyedItem {
  readonly subscript: string;
  readonly value: string;
  readonly append?: boolean;
}

const maxNamerefHops = 8;
/** The longest value that `-l` and `-u` convert, since an assignment cannot yield. */
const longestCased = mebi;

/** Where a reference leads once namerefs are followed. */
export function resolve(sh: ShellProcess, start: Reference): Reference {
  let reference = start;
  for (let hops = 0; hops < maxNamerefHops; hops++) {
    const variable = sh.variables.get(reference.name);
    const target = variable?.has("n") && typeof variable.value === "string" && parseReference(sh, variable.value);
    if (!target) return reference;
    reference = { name: target.name, subscript: reference.subscript ?? target.subscript };
  }
  throw new ExpansionError(`${start.name}: circular name reference`, { hint: "Give the nameref another name." });
}

function storedValue(sh: ShellProcess, name: string): VariableValue {
  const variable = sh.variables.get(name);
  return variable ? variable.value : dynamicVariables.get(name)?.(sh);
}

/** The whole value, array or not. */
export function getValue(sh: ShellProcess, name: string): VariableValue {
  const target = resolve(sh, { name });
  return target.subscript === undefined || isWholeArray(target.subscript)
    ? storedValue(sh, target.name)
    : getElement(sh, target);
}

export function isAssociative(sh: ShellProcess, name: string): boolean {
  const value = getValue(sh, name);
  return typeof value === "object" && value.associative;
}

export function getScalar(sh: ShellProcess, name: string): string | undefined {
  const variable = sh.variables.get(name);
  if (typeof variable?.value === "string" && variable.attributes === "" && !variable.taints) return variable.value;
  return getElement(sh, { name });
}

export function getElement(sh: ShellProcess, reference: Reference): string | undefined {
  const { name, subscript } = resolve(sh, reference);
  const value = storedValue(sh, name);
  const taints = sh.variables.get(name)?.taints;
  if (typeof value === "object") {
    const key = subscript === undefined ? value.firstKey : keyIn(sh, value, subscript);
    if (taints) readElement(sh, taints, key, value.get(key));
    return value.get(key);
  }
  if (taints) trackerOf(sh).absorb(taints);
  return subscript === undefined || evaluate(sh, subscript) === 0 ? value : undefined;
}

/** As `[[ -v name ]]`. */
export function isSet(sh: ShellProcess, reference: Reference): boolean {
  if (!isWholeArray(reference.subscript)) return getElement(sh, reference) !== undefined;
  const value = getValue(sh, reference.name);
  if (typeof value !== "object") return value !== undefined;
  return value.associative && reference.isComputed ? getElement(sh, reference) !== undefined : value.length > 0;
}

function keyIn(sh: ShellProcess, array: ShellArray, subscript: string): ArrayKey {
  if (array.associative) return subscript;
  const index = Number(evaluate(sh, subscript));
  return index < 0 ? index + array.end : index;
}

export function rejectReadonly(sh: ShellProcess, name: string): void {
  if (sh.variables.get(name)?.has("r")) throw new ExpansionError(`${name}: readonly variable`);
}

function writable(sh: ShellProcess, name: string): Variable {
  rejectReadonly(sh, name);
  const variable = sh.variables.own(name);
  if (sh.options.allexport && !variable.has("x")) variable.attributes += "x";
  return variable;
}

/** What is stored, given the variable's attributes and, for `+=`, its old value. */
function converted(sh: ShellProcess, variable: Variable, value: string, old: string | undefined): string {
  if (variable.has("i")) return String(add(evaluate(sh, old ?? ""), evaluate(sh, value)));
  const text = old === undefined ? value : compacted(old + value);
  if (!variable.has("l") && !variable.has("u")) return text;
  if (text.length <= longestCased) return changeCase(text, variable.has("u"));
  throw new ExpansionError(`a variable with -l or -u holds at most ${longestCased} characters`, {
    hint: "Use ${name,,} or ${name^^}.",
  });
}

export function setScalar(sh: ShellProcess, name: string, value: string): void {
  const variable = sh.variables.get(name);
  const isPlain = variable?.attributes === "" && variable.sharers === 0 && typeof variable.value !== "object";
  if (isPlain && !sh.options.allexport && !sh.tracker && !variable.taints) sh.variables.setValue(variable, value);
  else assign(sh, { name }, value);
}

export function assign(sh: ShellProcess, reference: Reference, value: string, append = false): void {
  const { name, subscript } = resolve(sh, reference);
  if (assignDynamic(sh, name, value)) return;
  const variable = writable(sh, name);
  if (subscript !== undefined || typeof variable.value === "object") {
    const array = asArray(sh, variable);
    const key = subscript === undefined ? array.firstKey : keyIn(sh, array, subscript);
    setItem(sh, variable, name, key, value, append);
    if (sh.tracker || variable.taints) taintElement(sh, variable, key, value, append);
    return;
  }
  sh.variables.setValue(variable, converted(sh, variable, value, append ? variable.value : undefined));
  if (sh.tracker || variable.taints) taintScalar(sh, variable, value, append);
}

function setItem(
  sh: ShellProcess,
  variable: Variable,
  name: string,
  key: ArrayKey,
  value: string,
  append = false,
): void {
  if (typeof key === "number" ? key < 0 || !Number.isSafeInteger(key) : key === "") {
    throw new ExpansionError(`${name}[${key}]: bad array subscript`);
  }
  const array = variable.value as ShellArray;
  sh.variables.setElement(array, key, converted(sh, variable, value, append ? array.get(key) : undefined));
}

/** Turns a scalar into an array that holds it as element 0. */
export function asArray(sh: ShellProcess, variable: Variable, associative = false): ShellArray {
  if (typeof variable.value === "object") return variable.value;
  const array = ShellArray.create(associative);
  if (variable.value !== undefined) array.set(array.firstKey, variable.value);
  sh.variables.setValue(variable, array);
  return array;
}

export function assignArray(sh: ShellProcess, arrayName: string, items: readonly ArrayItem[], append = false): void {
  const { name } = resolve(sh, { name: arrayName });
  const variable = writable(sh, name);
  const { associative } = asArray(sh, variable);
  if (sh.tracker || variable.taints) {
    const values = items.flatMap((item) => (typeof item === "string" ? item : [item.subscript, item.value]));
    taintArray(variable, values, sh.tracker?.all ?? [], append ? variable.taints : undefined);
  }
  if (
    !append &&
    !associative &&
    !/[ilu]/.test(variable.attributes) &&
    items.every((item) => typeof item === "string")
  ) {
    sh.variables.setValue(variable, ShellArray.of(items));
    return;
  }
  if (!append) sh.variables.setValue(variable, ShellArray.create(associative));
  const array = asArray(sh, variable);
  let next = array.end;
  for (const item of associative ? paired(name, items) : items) {
    const key = typeof item === "string" ? next : keyIn(sh, array, item.subscript);
    if (typeof item === "string") setItem(sh, variable, name, key, item);
    else setItem(sh, variable, name, key, item.value, item.append);
    if (typeof key === "number") next = key + 1;
  }
}

/** An associative array takes `([key]=value ...)` or `(key value ...)`. */
function paired(name: string, items: readonly ArrayItem[]): readonly ArrayItem[] {
  if (items.every((item) => typeof item !== "string")) return items;
  if (!items.every((item) => typeof item === "string"))
    throw new ExpansionError(`${name}: every element needs a [key]=`);
  return items.flatMap((subscript, at) => (at % 2 ? [] : { subscript, value: items[at + 1] ?? "" }));
}

export function unset(sh: ShellProcess, reference: Reference): void {
  const { name, subscript } = resolve(sh, reference);
  rejectReadonly(sh, name);
  const value = sh.variables.get(name)?.value;
  const isWhole = isWholeArray(subscript) && !reference.isComputed;
  if (subscript === undefined || typeof value !== "object") {
    if (subscript === undefined || isWhole || evaluate(sh, subscript) === 0) sh.variables.unset(name);
    return;
  }
  if (isWhole && !value.associative) {
    assignArray(sh, name, []);
    return;
  }
  const key = keyIn(sh, value, subscript);
  if (typeof key === "number" ? key < 0 : key === "")
    throw new ExpansionError(`${name}[${subscript}]: bad array subscript`);
  const variable = sh.variables.own(name);
  sh.variables.deleteElement(variable.value as ShellArray, key);
  variable.taints &&= variable.taints.filter((taint) => taint.key !== key);
}
