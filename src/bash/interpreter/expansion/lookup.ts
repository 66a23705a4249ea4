import { compareText, isByteLocale, preview } from "../../text/text.js";
import { ExpansionError } from "../errors.js";
import { firstPid } from "../identity.js";
import { optionLetters } from "../options.js";
import type { ShellProcess } from "../shell.js";
import { readAllElements, readKeys, readPositional } from "../taint/variables.js";
import { getElement, getScalar, getValue, resolve } from "../variables/access.js";
import { isName, isWholeArray, parseReference, type Reference } from "../variables/reference.js";
import type { List } from "./sinks.js";

/** What a parameter holds: `undefined` if it is unset. */
export type Found = string | List | undefined;

const specialParameters = new Map<string, (sh: ShellProcess) => Found>([
  ["@", (sh) => ({ items: allPositional(sh), star: false })],
  ["*", (sh) => ({ items: allPositional(sh), star: true })],
  ["#", positionalCount],
  ["?", lastStatus],
  ["$", () => String(firstPid)],
  ["!", (sh) => sh.lastJobPid?.toString()],
  ["-", (sh) => optionLetters(sh.options)],
]);

/** The reader of `$name`, `$1` or `$?`, or `undefined` if there is no such form. */
export function parameterReader(name: string): ((sh: ShellProcess) => Found) | undefined {
  if (isName(name)) return (sh) => getScalar(sh, name);
  if (!/^\d+$/.test(name)) return specialParameters.get(name);
  const position = Number(name);
  return position === 0 ? (sh) => sh.scriptName : (sh) => onePositional(sh, position);
}

function onePositional(sh: ShellProcess, position: number): string | undefined {
  const value = sh.positional.get(position);
  if (sh.tracker) readPositional(sh, value ?? "");
  return value;
}

function allPositional(sh: ShellProcess): readonly string[] {
  if (sh.tracker) readPositional(sh);
  return sh.positional.all();
}

function positionalCount(sh: ShellProcess): string {
  if (sh.tracker) readPositional(sh);
  return String(sh.positional.length);
}

function lastStatus(sh: ShellProcess): string {
  if (sh.status !== 0) sh.tracker?.handlePrevious();
  return String(sh.status);
}

export function readReference(sh: ShellProcess, reference: Reference): Found {
  if (reference.subscript === undefined) return parameterReader(reference.name)?.(sh);
  if (reference.isComputed || !isWholeArray(reference.subscript)) return getElement(sh, reference);
  const value = getValue(sh, reference.name);
  const items = typeof value === "object" ? value.values() : value === undefined ? [] : [value];
  if (sh.run.failures.exist) readAllElements(sh, resolve(sh, reference).name, items);
  return { items, star: reference.subscript === "*" };
}

/** What `${!name}` points to. */
export function indirectTarget(sh: ShellProcess, name: string, pointer: Found): Reference {
  const text = typeof pointer === "object" ? pointer.items.join(" ") : pointer;
  if (text === undefined) throw new ExpansionError(`${name}: invalid indirect expansion`);
  const target = parameterReader(text) ? { name: text } : parseReference(sh, text);
  if (!target) throw new ExpansionError(`${preview(text)}: invalid variable name`);
  return target;
}

/** Under `LC_ALL=C`, lengths and slices count bytes. */
export function countsBytes(sh: ShellProcess): boolean {
  return isByteLocale((name) => getScalar(sh, name));
}

/** `${!name[@]}` */
export function arrayKeys(sh: ShellProcess, name: string): string[] {
  const value = getValue(sh, name);
  const own = typeof value === "object" ? value.keys() : value === undefined ? [] : [0];
  const keys = typeof own[0] === "string" ? (own as string[]) : own.map(String);
  if (sh.run.failures.exist) readKeys(sh, resolve(sh, { name }).name, keys);
  return keys;
}

/** `${#name[@]}`, without listing the elements. */
export function arrayLength(sh: ShellProcess, name: string): number | undefined {
  if (sh.run.failures.exist) readKeys(sh, resolve(sh, { name }).name);
  const value = getValue(sh, name);
  return typeof value === "string" ? 1 : value?.length;
}

/** `${!prefix@}` */
export function namesStartingWith(sh: ShellProcess, prefix: string): string[] {
  return [...sh.variables.entries()]
    .filter(([name, { value }]) => name.startsWith(prefix) && value !== undefined)
    .map(([name]) => name)
    .sort(compareText);
}
