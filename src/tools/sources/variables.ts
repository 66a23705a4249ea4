import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import { getOwn, isObject } from "../../bash/text/json.js";
import { SourceError } from "../protocol/source.js";

const reference = /\$\$\{|\$\{(?:(env|input|file):(?!-)([^}]+?)|([A-Za-z_]\w*|\/))(?::-([^}]*))?\}/g;

const predefined = new Map<string, () => string>([
  ["userHome", homedir],
  ["cwd", () => process.cwd()],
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

/** Replaces a `~` that starts a path, also as the value of `--flag=`. */
export function withHome(word: string): string {
  return word.replace(/(?<=^(--[\w-]+=)?)~(?=$|[/\\])/, homedir);
}

export function readNamedFile(path: string): string {
  let text: string;
  try {
    text = readFileSync(withHome(path), "utf8");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SourceError(`cannot read ${path} (${code})`, { sent: false, fix: "Create it, or correct the config." });
  }
  // Windows PowerShell saves text as UTF-16, which reads as a NUL after each letter.
  if (text.includes("\0"))
    throw new SourceError(`${path} is not UTF-8 text`, { sent: false, fix: "Save it as UTF-8." });
  return text;
}

/**
 * The variables that may hold the value of `${input:id}`, since VS Code keeps its inputs to itself.
 * An id of one word, such as `path` or `user`, is likely to be some other variable's name too.
 */
export function inputVariables(id: string): [string, ...string[]] {
  const name = id.toUpperCase().replace(/\W/g, "_");
  return [`MCPSH_INPUT_${name}`, ...(/_|KEY|TOKEN|SECRET|PASSWORD/.test(name) ? [name] : [])];
}

/** The environment variables and the inputs that expansion would read. */
export function referencesIn(value: unknown): { variables: string[]; inputs: string[] } {
  const found = { variables: [] as string[], inputs: [] as string[] };
  mapStrings(value, (text) => {
    for (const [, kind, qualified, name = qualified] of text.matchAll(reference)) {
      if (name && kind !== "file" && !predefined.has(name)) found[kind === "input" ? "inputs" : "variables"].push(name);
    }
    return text;
  });
  return found;
}

function lookUp(kind: string | undefined, name: string, fallback: string | undefined, own: object): string {
  if (kind === "file") return readNamedFile(name).trim();
  const variables = kind === "input" ? inputVariables(name) : [name];
  const values = variables.map(
    (variable) => (kind ? undefined : getOwn(own, variable)) ?? getOwn(process.env, variable),
  );
  const value = values.find((found) => found !== undefined) as string | undefined;
  const found = value || (fallback ?? value);
  if (found !== undefined) return found;
  const subject = kind === "input" ? `the input ${name} has no value` : `the variable ${name} is not set`;
  throw new SourceError(subject, { sent: false, fix: `Set ${variables.at(-1)} in the environment that starts mcpsh.` });
}

/** Hears of each value that came from outside the config. */
export type OnValue = (name: string, value: string) => void;

/**
 * Replaces `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:id}` and `${file:path}`; `$${` is a literal `${`.
 * `own` holds a server's own variables, which `${NAME}` reads before the host's.
 */
export function expand<T>(value: T, onValue?: OnValue, own: object = {}): T {
  return mapStrings(value, (text) =>
    text.replace(reference, (match, kind?: string, qualified?: string, plain?: string, fallback?: string) => {
      if (match === "$${") return "${";
      const known = predefined.get(plain ?? "");
      if (known) return known();
      const name = (qualified ?? plain) as string;
      const found = lookUp(kind, name, fallback, own);
      onValue?.(name, found);
      return found;
    }),
  );
}
