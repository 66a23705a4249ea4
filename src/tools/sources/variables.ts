import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import { isObject } from "../../bash/text/json.js";
import { SourceError } from "../protocol/source.js";

const reference = /\$\$\{|\$\{(?:(env|input|file):(?!-)([^}]+?)|([A-Za-z_]\w*|\/))(?::-([^}]*))?\}/g;

const predefined = new Map<string, () => string>([
  ["userHome", homedir],
  ["pathSeparator", () => sep],
  ["/", () => sep],
]);

/** Writes text so that expansion gives it back unchanged. */
export function literal(text: string): string {
  return text.replaceAll("${", () => "$${");
}

/** Converts every string inside arrays and plain objects. */
export function mapStrings<T>(value: T, convert: (text: string) => string): T {
  if (typeof value === "string") return convert(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, convert)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, convert)])) as T;
}

export function readNamedFile(path: string): string {
  try {
    return readFileSync(path.replace(/^~(?=[/\\])/, homedir), "utf8");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SourceError(`cannot read ${path} (${code})`, { sent: false, fix: "Create it, or correct the config." });
  }
}

function lookUp(kind: string | undefined, name: string, fallback: string | undefined): string {
  if (kind === "file") return readNamedFile(name).trim();
  // VS Code keeps the values of its inputs to itself, so they must come from the environment.
  const variable = kind === "input" ? name.toUpperCase().replace(/\W/g, "_") : name;
  const value = Object.hasOwn(process.env, variable) ? process.env[variable] : undefined;
  const found = value || (fallback ?? value);
  if (found !== undefined) return found;
  const subject = kind === "input" ? `the input ${name} has no value` : `the variable ${name} is not set`;
  throw new SourceError(subject, { sent: false, fix: `Set ${variable} in the environment that starts mcpsh.` });
}

/**
 * Replaces `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:id}` and `${file:path}`; `$${` is a literal `${`.
 * `onValue` hears of each value that came from outside the config.
 */
export function expand<T>(value: T, onValue?: (name: string, value: string) => void): T {
  return mapStrings(value, (text) =>
    text.replace(reference, (match, kind?: string, qualified?: string, plain?: string, fallback?: string) => {
      if (match === "$${") return "${";
      const known = predefined.get(plain ?? "");
      if (known) return known();
      const name = (qualified ?? plain) as string;
      const found = lookUp(kind, name, fallback);
      onValue?.(name, found);
      return found;
    }),
  );
}
