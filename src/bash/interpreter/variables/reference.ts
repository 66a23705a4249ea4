import { compiledCache } from "../../runtime/cache.js";
import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { ExpansionError } from "../errors.js";
import { expandablePieces } from "../expansion/pieces.js";
import { compileText, type Expander } from "../expansion/word.js";
import type { ShellProcess } from "../shell.js";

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
  return name === undefined ? undefined : { name, subscript: subscript && expandSubscript(sh, subscript) };
}

export function requireReference(sh: ShellProcess, text: string): Reference {
  const reference = parseReference(sh, text);
  if (!reference) throw new ShellError(`${preview(text)}: not a valid identifier`);
  return reference;
}

/** `$name`, `${...}` and `$((...))`. None holds a parenthesis or a backquote, so none can run a command. */
const expansion = /\$\w+|\$\{(?:[^{}()`]|\{[^{}()`]{0,999}\}){1,999}\}|\$\(\([^()`]{0,999}\)\)/g;
const quotedOrExpansion = new RegExp(`'([^']*)'|"([^"]*)"|${expansion.source}`, "g");
/** `${name#...}`, `${name%...}` and `${name/...}`. Matching a pattern may have to wait, which a look-up cannot. */
const usesPattern = /\$\{\w+(?:\[[^\]]*\])?[#%/]/;
const cached = compiledCache<Expander<string>>();

/** Removes quotes and expands variables. Unlike bash it runs no `$(...)`, since the text may be data. */
export function expandSubscript(sh: ShellProcess, text: string): string {
  return text.replace(
    quotedOrExpansion,
    (whole, single?: string, double?: string) =>
      single ?? double?.replace(expansion, (inner) => expandNow(sh, inner)) ?? expandNow(sh, whole),
  );
}

function expandNow(sh: ShellProcess, text: string): string {
  const value = usesPattern.test(text) ? undefined : cached(text, () => compileText(expandablePieces(text)))(sh);
  if (typeof value === "string") return value;
  value?.catch(() => {});
  throw new ExpansionError(`${preview(text)} is not supported in a subscript that is given as text`, {
    hint: "Assign it to a variable, and use that.",
  });
}
