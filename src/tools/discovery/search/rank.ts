import { distance } from "fastest-levenshtein";
import { type Intent, intentOf, intentOfQuery } from "./intent.js";
import { paraphrase } from "./phrases.js";
import type { Label, TermIndex } from "./term-index.js";
import { synonymsOf } from "./thesaurus/index.js";
import { looseTerms, termsOf } from "./words.js";

const maxQueryLength = 2000;
const maxQueryTerms = 40;
/** Only this many of the best matches have their names weighed against the query. */
const shortlist = 500;

/** What a term is worth beside a plain word of the query. */
const worth = { synonym: 0.9, misspelt: 0.7, inside: 0.6, prefix: 0.5, distant: 0.35, loose: 0.35, verb: 0.8 };
/** The more synonyms a word has, the less likely it is that any one of them was meant. */
const ambiguity = 0.12;
/** Factors on a tool's whole score. */
const factor = { wholeName: 1.9, namedSource: 1.7, otherIntent: 0.75, deletesUnasked: 0.8 };
/** Any one tool of a large source is less likely to be wanted, and more likely to match by chance. */
const crowding = 0.1;
/** Many weak matches, as in a long description, say less than their sum. */
const scattering = 0.2;
/** How much a tool gains from the fit of its whole source to the query. */
const topicality = 0.5;

const deletingVerbs = new Set(termsOf("delete remove"));

/** The positions of the best tools, best first. `wanted` says which positions may be given. */
export function rankTools(index: TermIndex, query: string, limit: number, wanted?: readonly boolean[]): number[] {
  const size = index.labels.length;
  const rarity = (holders = 0): number => Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
  const scores = new Float64Array(size);
  const gains = new Float64Array(size);
  const matches = new Uint8Array(size);
  const topics = new Float64Array(index.sourceSizes.length);
  const asked = new Map<string, number>();
  const terms = termsOf(paraphrase(query.slice(0, maxQueryLength)));
  for (const term of [...new Set(terms)].slice(0, maxQueryTerms)) {
    const ceiling = rarity(index.postings.get(term)?.tools.length);
    const share = looseTerms.has(term) ? worth.loose : intentOf([term]) ? worth.verb : 1;
    // A word counts once for each tool, through whichever of its forms fits that tool best.
    gains.fill(0);
    for (const [form, value] of formsOf(term, terms, index)) {
      const { tools = [], weights = [] } = index.postings.get(form) ?? {};
      const gain = value * Math.min(ceiling, rarity(tools.length)) * share;
      asked.set(form, Math.max(value, asked.get(form) ?? 0));
      for (let at = 0; at < tools.length; at++) {
        const tool = tools[at] as number;
        gains[tool] = Math.max(gains[tool] as number, gain * (weights[at] as number));
      }
    }
    const bySource = new Float64Array(topics.length);
    for (let tool = 0; tool < size; tool++) {
      const gain = gains[tool] as number;
      if (gain === 0) continue;
      const { sourceAt } = index.labels[tool] as Label;
      scores[tool] = (scores[tool] as number) + gain;
      matches[tool] = (matches[tool] as number) + 1;
      bySource[sourceAt] = (bySource[sourceAt] as number) + gain;
    }
    for (const [at, tools] of index.sourceSizes.entries())
      topics[at] = (topics[at] as number) + Math.sqrt((bySource[at] as number) / tools);
  }
  const bySource = index.sourceSizes.map((tools, at) => (topics[at] as number) ** topicality / tools ** crowding);
  for (let tool = 0; tool < size; tool++) {
    if (scores[tool] === 0) continue;
    const fit = (bySource[(index.labels[tool] as Label).sourceAt] as number) / (matches[tool] as number) ** scattering;
    scores[tool] = wanted?.[tool] === false ? 0 : (scores[tool] as number) * fit;
  }
  const intent = intentOfQuery(query);
  return leaders(scores, Math.max(limit, shortlist))
    .map((tool) => ({ tool, score: (scores[tool] as number) * fitOf(index.labels[tool] as Label, asked, intent) }))
    .sort((left, right) => right.score - left.score)
    .slice(0, limit)
    .map(({ tool }) => tool);
}

/** The positions of about this many of the highest scores above zero, in no order. */
function leaders(scores: Float64Array, amount: number): number[] {
  const lowest = Math.max(scores.toSorted().at(-amount) ?? 0, Number.MIN_VALUE);
  const positions: number[] = [];
  for (let at = 0; at < scores.length; at++) if ((scores[at] as number) >= lowest) positions.push(at);
  return positions;
}

/** How well a tool's name suits the query as a whole. */
function fitOf(label: Label, asked: Map<string, number>, intent: Intent | undefined): number {
  const { name, source } = label;
  const covered = name.reduce((sum, term) => sum + (asked.get(term) ?? 0), 0) / Math.max(1, name.length);
  let fit = 1 + (factor.wholeName - 1) * covered;
  if (source.some((term) => asked.get(term) === 1)) fit *= factor.namedSource;
  if (intent && label.intent && intent !== label.intent) fit *= factor.otherIntent;
  if (name.some((term) => deletingVerbs.has(term) && !asked.has(term))) fit *= factor.deletesUnasked;
  return fit;
}

/** The terms that may stand for one term of the query, with their worth. */
function formsOf(term: string, query: string[], { postings, compounds }: TermIndex): Map<string, number> {
  const forms = new Map<string, number>();
  if (term.length > 3) {
    const mayBeMisspelt = term.length > 4 && !postings.has(term);
    for (const other of postings.keys()) {
      if (other[0] !== term[0]) continue;
      if (other.startsWith(term) || (other.length > 4 && term.startsWith(other))) forms.set(other, worth.prefix);
      else if (mayBeMisspelt && other.length > 4 && distance(term, other) < 2) forms.set(other, worth.misspelt);
    }
    for (const compound of compounds) if (compound.includes(term)) forms.set(compound, worth.inside);
  }
  const synonyms = synonymsOf(term);
  // A synonym's own synonyms: `pub` leads to `place`, and that to `location`.
  for (const distant of synonyms.flatMap(synonymsOf)) if (!forms.has(distant)) forms.set(distant, worth.distant);
  for (const synonym of synonyms) forms.set(synonym, worth.synonym / synonyms.length ** ambiguity);
  // "time zone" finds `timezone`.
  const at = query.indexOf(term);
  for (const joined of [`${query[at - 1] ?? ""}${term}`, `${term}${query[at + 1] ?? ""}`]) forms.set(joined, 1);
  return forms.set(term, 1);
}
