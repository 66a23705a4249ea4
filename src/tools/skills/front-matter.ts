import { isObject, type JsonObject } from "../../bash/text/json.js";

/** The YAML between the `---` lines at the top of a `SKILL.md`, and the text after it. */
export function splitFrontMatter(text: string): { header: string; body: string } {
  const page = text.replace(/\r\n?/g, "\n").trim();
  const [whole = "", header = ""] = /^---[^\S\n]*\n(.*?)(?<=\n)---[^\S\n]*(?:\n|$)/s.exec(page) ?? [];
  return { header, body: page.slice(whole.length).trim() };
}

/**
 * By lower-case key. Many published headers are not valid YAML, most often for a colon in the description, and
 * other clients take them. So each field of such a header is read by itself, as plain text if need be.
 */
export async function readFrontMatter(header: string): Promise<JsonObject> {
  const { load, FAILSAFE_SCHEMA } = await import("js-yaml");
  const fieldsOf = (text: string): [string, unknown][] | undefined => {
    try {
      // In this schema `name: 2048` is text.
      const parsed = load(text, { schema: FAILSAFE_SCHEMA });
      return isObject(parsed) ? Object.entries(parsed) : undefined;
    } catch {
      return undefined;
    }
  };
  const asText = (field: string): [string, unknown][] => {
    const [, key, value = ""] = /^([\w-]+) *:(?:\s*[>|][+-]?[^\S\n]*\n)?(.*)/s.exec(field) ?? [];
    return key ? [[key, value.trim().replace(/^(["'])(.*)\1$/s, "$2")]] : [];
  };
  const fields =
    fieldsOf(header) ?? header.split(/^(?=[\w-]+ *:(?!\/))/m).flatMap((field) => fieldsOf(field) ?? asText(field));
  return Object.fromEntries(fields.map(([key, value]) => [key.toLowerCase(), value]));
}
