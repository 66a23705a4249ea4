import { isObject, type JsonObject } from "../../bash/text/json.js";

const maxDepth = 20;
/** The optional fields of notifications and questions. A wrong type in one makes the SDK drop the whole message. */
const typeOfParam = new Map(
  Object.entries({ total: "number", message: "string", reason: "string", mode: "string", _meta: "object" }),
);

function mapFields(object: JsonObject, convert: (value: unknown, key: string) => unknown): JsonObject {
  const fields = Object.entries(object).map(([key, value]) => [key, convert(value, key)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** Servers in Python, Go and Java write an absent field as null. */
export function withoutNulls(object: JsonObject, depth = maxDepth): JsonObject {
  const clean = (value: unknown): unknown => (isObject(value) && depth > 0 ? withoutNulls(value, depth - 1) : value);
  return mapFields(object, (value) => (Array.isArray(value) ? value.map(clean) : (clean(value) ?? undefined)));
}

export function repairParams(params: JsonObject): JsonObject {
  return mapFields(withoutNulls(params), (value, key) => {
    const type = Array.isArray(value) ? "array" : typeof value;
    return type === (typeOfParam.get(key) ?? type) ? value : undefined;
  });
}

/**
 * Makes each capability an object. Only `listChanged` and `subscribe` are booleans. Extensions' settings stay as sent.
 */
function repairCapabilities(capabilities: unknown, depth = 0): JsonObject {
  if (!isObject(capabilities) || depth > maxDepth) return {};
  return mapFields(capabilities, (value, key) => {
    if (key === "listChanged" || key === "subscribe") return typeof value === "boolean" ? value : undefined;
    if (!isObject(value)) return value === true || Array.isArray(value) ? {} : undefined;
    if (key !== "experimental" && key !== "extensions") return repairCapabilities(value, depth + 1);
    return mapFields(value, (settings) => (isObject(settings) ? settings : settings ? {} : undefined));
  });
}

const textOr = <T>(value: unknown, fallback: T): string | T => (typeof value === "string" ? value : fallback);

/** The answer to `initialize` or `server/discover`, as the SDK will take it. Any other answer is left alone. */
export function repairHandshake(result: JsonObject): JsonObject {
  const { protocolVersion, supportedVersions, serverInfo, ttlMs, cacheScope } = result;
  const isDiscovery = Array.isArray(supportedVersions);
  if (!isDiscovery && typeof protocolVersion !== "string") return result;
  const { name, version, title } = isObject(serverInfo) ? serverInfo : ({} as JsonObject);
  return {
    ...result,
    capabilities: repairCapabilities(result.capabilities),
    instructions: textOr(result.instructions, undefined),
    ...(isDiscovery
      ? {
          resultType: "complete",
          ttlMs: Number.isInteger(ttlMs) && Number(ttlMs) > 0 ? ttlMs : 0,
          cacheScope: cacheScope === "public" ? cacheScope : "private",
        }
      : { serverInfo: { name: textOr(name, ""), version: textOr(version, ""), title: textOr(title, undefined) } }),
  };
}

/** `resultType` belongs to the protocol, and is no part of a tool's result. */
export function withoutResultType({ resultType, ...result }: JsonObject): JsonObject {
  return result;
}
