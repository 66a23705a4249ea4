import { distance } from "fastest-levenshtein";

const maxSuggestions = 3;
const maxNameLength = 200;

const bare = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const sorted = (letters: string): string => [...letters].sort().join("");

/** The edit distance between two names without punctuation. Two swapped letters count as one edit. */
function typos(typed: string, known: string): number {
  const edits = distance(typed, known);
  return edits === 2 && sorted(typed) === sorted(known) ? 1 : edits;
}

/** Whether one name is almost surely the other, mistyped. */
export function isSlipOf(name: string, candidate: string): boolean {
  const [typed, known] = [bare(name), bare(candidate)];
  if (Math.abs(typed.length - known.length) > 1 || typed.length > maxNameLength) return false;
  return typos(typed, known) <= (known.length > 4 ? 1 : 0);
}

/** The best few candidates for a misspelt or partial name, or none if nothing is near. */
export function closestNames(name: string, candidates: readonly string[]): string[] {
  const typed = bare(name.slice(0, maxNameLength));
  if (typed === "") return [];
  const allowed = Math.min(3, Math.floor((typed.length + 1) / 4));
  const costOf = (known: string): number => {
    const whole = Math.abs(known.length - typed.length) <= allowed ? typos(typed, known) : Number.POSITIVE_INFINITY;
    if (whole <= allowed) return whole;
    // The name may lack its prefix, as `get_tickt` does for `mcp_crm_get_ticket`.
    if (typed.length > 5 && known.length > typed.length) {
      const tail = Math.min(...[-1, 0, 1].map((extra) => distance(typed, known.slice(-typed.length - extra))));
      if (tail < allowed) return tail + 0.5;
    }
    const [short, long] = typed.length < known.length ? [typed, known] : [known, typed];
    return short.length > 3 && (long.startsWith(short) || long.endsWith(short)) ? allowed + 1 : Number.NaN;
  };
  const near = candidates
    .map((candidate) => ({ candidate, cost: costOf(bare(candidate)) }))
    .filter(({ cost }) => !Number.isNaN(cost))
    .sort((left, right) => left.cost - right.cost || left.candidate.length - right.candidate.length);
  return near
    .filter(({ cost }) => cost === near[0]?.cost)
    .slice(0, maxSuggestions)
    .map(({ candidate }) => candidate);
}

/**
 * The config key that `word` may be a typo of. It allows more edits than `isSlipOf`, since a missed typo drops a
 * setting.
 */
export function nearestKey(word: string, known: readonly string[]): string | undefined {
  const plain = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, "");
  const ranked = known.map((candidate) => ({ candidate, edits: distance(plain(word), plain(candidate)) }));
  const [best] = ranked.sort((a, b) => a.edits - b.edits);
  return best && best.edits <= (word.length > 4 ? 2 : 1) ? best.candidate : undefined;
}
