import { getOwn, isObject, setOwn } from "../../../bash/text/json.js";
import type { Shape } from "../schema/shape.js";

const deepest = 32;

/** Fills in each property that is required, has a default and was left out. Other defaults are the server's affair. */
export function sendDefaults(shape: Shape, value: unknown, depth = 0): void {
  if (typeof value !== "object" || value instanceof String || depth > deepest) return;
  if (Array.isArray(value)) {
    if (shape.items.defaults.size + shape.items.properties.size === 0 && !shape.items.is("array")) return;
    for (const item of value.slice(shape.tuple.length)) sendDefaults(shape.items, item, depth + 1);
  } else if (isObject(value)) {
    for (const [name, fallback] of shape.defaults) {
      if (!Object.hasOwn(value, name)) setOwn(value, name, structuredClone(fallback));
    }
    for (const name of Object.keys(value)) {
      const field = shape.properties.get(name);
      if (field) sendDefaults(field, getOwn(value, name), depth + 1);
    }
  }
}
