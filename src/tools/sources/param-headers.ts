import { isObject, type JsonObject } from "../../bash/text/json.js";

const headerName = /^[\w!#$%&'*+.^`|~-]+$/;
const plainValue = /^(?!=\?base64\?.*\?=$)[!-~]([ -~]*[!-~])?$/;

/** The arguments that a tool wants repeated as HTTP headers. The SDK sends them only from its strict `callTool`. */
export function paramHeaders(
  schema: JsonObject,
  args: JsonObject,
  headers: Record<string, string> = {},
): Record<string, string> {
  const { properties } = schema;
  if (!isObject(properties)) return headers;
  for (const [key, value] of Object.entries(args)) {
    const property = properties[key];
    if (!isObject(property) || value === null) continue;
    const name = property["x-mcp-header"];
    if (isObject(value) && !(value instanceof String)) paramHeaders(property, value, headers);
    else if (typeof name === "string" && headerName.test(name)) {
      const text = String(value);
      headers[`Mcp-Param-${name}`] = plainValue.test(text)
        ? text
        : `=?base64?${Buffer.from(text).toString("base64")}?=`;
    }
  }
  return headers;
}
