import { termsOf } from "../words.js";
import { actions } from "./actions.js";
import { business } from "./business.js";
import { everyday } from "./everyday.js";
import { general } from "./general.js";
import { software } from "./software.js";

const related = new Map<string, Set<string>>();

// The words of a line stand for one another. With a colon, those before it stand for those after it, and not back.
for (const line of [general, actions, software, business, everyday].join("").split("\n")) {
  const [words = [], meanings = words] = line.split(":").map((side) => termsOf(side));
  for (const word of words) related.set(word, new Set([...(related.get(word) ?? []), ...meanings]));
}

export function synonymsOf(term: string): string[] {
  return [...(related.get(term) ?? [])];
}
