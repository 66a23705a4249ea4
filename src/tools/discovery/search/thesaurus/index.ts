import { stemOf } from "../words.js";
import { actions } from "./actions.js";
import { business } from "./business.js";
import { everyday } from "./everyday.js";
import { general } from "./general.js";
import { software } from "./software.js";

let related: Map<string, string[]> | undefined;

/** The words of a line stand for one another. With a colon, those before it stand for those after it, and not back. */
function readThesaurus(): Map<string, string[]> {
  const terms = new Map<string, string[]>();
  for (const line of [general, actions, software, business, everyday].join("").split("\n").filter(Boolean)) {
    const [words = [], meanings = words] = line.split(": ").map((side) => side.split(" ").map(stemOf));
    for (const word of words) terms.set(word, terms.get(word)?.concat(meanings) ?? meanings);
  }
  return terms;
}

export function synonymsOf(term: string): string[] {
  related ??= readThesaurus();
  return [...new Set(related.get(term))];
}
