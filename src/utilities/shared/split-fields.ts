import { ShellError } from "../../io/errors.js";

const mebi = 1024 * 1024;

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
