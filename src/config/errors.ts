import { distance } from "fastest-levenshtein";

/** A config that cannot be used. The message names the key, the cause and the fix. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}

function plain(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, "");
}

/** The known word that `word` is a likely slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const ranked = known.map((candidate) => ({ candidate, edits: distance(plain(word), plain(candidate)) }));
  const [best] = ranked.sort((a, b) => a.edits - b.edits);
  return best && best.edits <= (word.length > 4 ? 2 : 1) ? best.candidate : undefined;
}
