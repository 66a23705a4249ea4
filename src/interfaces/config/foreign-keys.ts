import type { JsonObject } from "../../bash/text/json.js";
import { nearestKey } from "../../bash/text/suggest.js";
import { ConfigError } from "./errors.js";
import { unknownKey } from "./validate.js";

/** Shorter keys get no spelling check, since they are often a letter or two away from another program's. */
const shortestChecked = 6;

/**
 * Our keys among those of another program. One that is nearly ours is still an error: a misspelt `policy`
 * must not pass for someone else's setting. `theirs` are keys that the caller deals with.
 */
export function pickOurKeys(document: JsonObject, ourKeys: readonly string[], theirs: readonly string[]): JsonObject {
  const checked = [...ourKeys, ...theirs].filter((key) => key.length >= shortestChecked);
  const entries = Object.entries(document).filter(([key]) => !theirs.includes(key));
  const misspelt = entries.find(([key]) => !ourKeys.includes(key) && nearestKey(key, checked));
  if (misspelt) throw new ConfigError(unknownKey([misspelt[0]], checked));
  return Object.fromEntries(entries.filter(([key]) => ourKeys.includes(key)));
}
