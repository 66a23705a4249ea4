import { ShellError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";

/** Gives the line, unless it is too long to search in one step without stalling the host. */
export function searchable(line: string, mostMebibytes = 8): string {
  if (line.length <= mostMebibytes * mebi) return line;
  throw new ShellError(`a line is longer than ${mostMebibytes} MiB`, { hint: "Shorten it with cut first." });
}

/** Refuses a line or a list that would take too long to divide, or to use, in one step. */
export function splitFields(text: string, separator: string | RegExp, most = 250_000): string[] {
  const fields = searchable(text).split(separator, most + 1);
  if (fields.length <= most) return fields;
  throw new ShellError(`more than ${most} fields in one line or list`, { hint: "Narrow it first." });
}

// A newline can be inside a line only under -z, where it separates fields too.
const isBlank = (byte: number): boolean => byte === 0x20 || byte === 0x09 || byte === 0x0a;

export function skipBlanks(line: string, from: number): number {
  let at = from;
  while (at < line.length && isBlank(line.charCodeAt(at))) at++;
  return at;
}

/** The index after `count` fields, each being blanks and then a word. */
export function skipFields(line: string, count: number, from = 0): number {
  let at = from;
  for (let left = count; left > 0 && at < line.length; left--) {
    at = skipBlanks(line, at);
    while (at < line.length && !isBlank(line.charCodeAt(at))) at++;
  }
  return at;
}
