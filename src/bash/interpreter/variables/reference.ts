import { compiledCache } from "../../runtime/cache.js";
import { ShellError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { preview } from "../../text/text.js";
import { ExpansionError } from "../errors.js";
import { expandablePieces } from "../expansion/pieces.js";
import { compileText, type Expander } from "../expansion/word.js";
import type { ShellProcess } from "../shell.js";
import { enterIndirection, leaveIndirection } from "./indirection.js";

/** A variable, or one element of it. */
export interface Reference {
  readonly name: string;
  /** Already expanded. */
  readonly subscript?: string | undefined;
  /** The subscript came from an expansion, so `*` and `@` are keys like any other. */
  readonly isComputed?: boolean;
}

export const isName = (text: string): boolean => /^[A-Za-z_]\w*$/.test(text);

export const isWholeArray = (subscript: string | undefined): boolean => subscript === "@" || subscript === "*";

/** Reads `name` or `name[subscript]` from a string, as `unset`, `read` and `${!x}` get it. */
export function parseReference(sh: ShellProcess, text: string): Reference | undefined {
  const [, name, subscript] = /^([A-Za-z_]\w*)(?:\[(.+)\])?$/s.exec(text) ?? [];
  if (name === undefined) return undefined;
  if (subscript === undefined || isWholeArray(subscript)) return { name, subscript };
  return { name, subscript: expandSubscript(sh, subscript), isComputed: true };
}

export function requireReference(sh: ShellProcess, text: string): Reference {
  const reference = parseReference(sh, text);
  if (!reference) throw new ShellError(`${preview(text)}: not a valid identifier`);
  return reference;
}

/** `$name`, `$#`, `${...}` and `$((...))`. None holds a parenthesis or a backquote, so none can run a command. */
const expansion = /\$(?:\w+|[#?$!@*])|\$\{(?:[^{}()`]|\{[^{}()`]{0,999}\}){1,999}\}|\$\(\([^()`]{0,999}\)\)/;
const inDoubleQuotes = new RegExp(String.raw`\\([$"\\\x60])|${expansion.source}`, "g");
const outsideQuotes = new RegExp(String.raw`\\(.)|'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|${expansion.source}`, "gs");
/** `${name#...}`, `${name%...}` and `${name/...}`. Matching a pattern may have to wait, which a look-up cannot. */
const usesPattern = /\$\{\w+(?:\[[^\]]*\])?[#%/]/;
const cached = compiledCache<Expander<string>>();

/** Removes quotes and backslashes, and expands variables. Unlike bash it runs no `$(...)`, since the text may be data. */
export function expandSubscript(sh: ShellProcess, text: string): string {
  const expandQuoted = (whole: string, escaped?: string): string => escaped ?? expandNow(sh, whole);
  return text.replace(
    outsideQuotes,
    (whole, escaped?: string, single?: string, double?: string) =>
      escaped ?? single ?? double?.replace(inDoubleQuotes, expandQuoted) ?? expandNow(sh, whole),
  );
}

function expandNow(sh: ShellProcess, text: string): string {
  let value: Maybe<string> | undefined;
  enterIndirection(sh.budget, text);
  try {
    if (!usesPattern.test(text)) value = cached(text, () => compileText(expandablePieces(text)))(sh);
  } finally {
    leaveIndirection();
  }
  if (typeof value === "string") return value;
  value?.catch(() => {});
  throw new ExpansionError(`${preview(text)} is not supported in a subscript that is given as text`, {
    hint: "Assign it to a variable, and use that.",
  });
}
