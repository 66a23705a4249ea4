import { readFileSync } from "node:fs";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { filesConsulted } from "./consulted.js";
import { ConfigError } from "./errors.js";

/** The parser's own messages quote the text, which may hold secrets. */
function syntaxError(line: number, column: number, cause: string): ConfigError {
  return new ConfigError(`line ${line}, column ${column}: ${cause}.`);
}

async function parseToml(text: string): Promise<unknown> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw syntaxError(error.line, error.column, error.message.replace(/\n.*/s, ""));
  }
}

async function parseJsonWithComments(text: string): Promise<unknown> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: import("jsonc-parser").ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value === undefined ? {} : value;
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const advice = cause === "invalid escape character" ? ". Write each backslash twice" : "";
  throw syntaxError(lines.length, (lines.at(-1) as string).length + 1, cause + advice);
}

export function parseJson(text: string): unknown {
  try {
    // Most configs are plain JSON, and then no parser needs to be loaded.
    return JSON.parse(text);
  } catch {
    return parseJsonWithComments(text);
  }
}

export function readText(path: string): string {
  filesConsulted.add(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (error instanceof TypeError) throw new ConfigError("it is not UTF-8 text. Save it as UTF-8.");
    if (code === "ENOENT") throw new ConfigError("no such file. Check the path, or run mcpsh init to make a config.");
    throw new ConfigError(code === "EISDIR" ? "it is a folder. Name the file in it." : `cannot read it (${code}).`);
  }
}

export function isToml(path: string): boolean {
  return /\.toml$/i.test(path);
}

export async function parseDocument(path: string, text: string): Promise<JsonObject> {
  const document = await (isToml(path) ? parseToml(text) : parseJson(text));
  if (!isObject(document)) throw new ConfigError('it must hold an object, such as { "mcpServers": {} }.');
  return document;
}

/** Reads a JSON, JSONC or TOML file that holds one object. */
export async function readDocument(path: string): Promise<JsonObject> {
  const text = readText(path);
  // A file that a failed save left empty would otherwise drop its policy in silence.
  if (text.trim() === "") throw new ConfigError("it is empty. Restore it, or remove it and run mcpsh init.");
  return parseDocument(path, text);
}
