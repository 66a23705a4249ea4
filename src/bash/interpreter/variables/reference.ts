import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import type { ShellProcess } from "../shell.js";
import { getScalar } from "./access.js";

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

/** Removes quotes and expands variables. Unlike bash it runs no `$(...)`, since the text may be data. */
export function expandSubscript(sh: ShellProcess, text: string): string {
  return text.replace(
    /'([^']*)'|"([^"]*)"|\$(\w+)|\$\{(\w+)\}/g,
    (_, single?: string, double?: string, bare?: string, braced?: string) => {
      if (single !== undefined) return single;
      if (double !== undefined) return double.replace(/\$\w+|\$\{\w+\}/g, (variable) => expandSubscript(sh, variable));
      const name = (bare ?? braced) as string;
      return (/^\d+$/.test(name) ? sh.positional.get(Number(name)) : getScalar(sh, name)) ?? "";
    },
  );
}
