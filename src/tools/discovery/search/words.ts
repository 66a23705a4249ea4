import { stemmer } from "stemmer";

const stopWords = new Set(
  `a about am an and any anything are as at be been being but by can could did do does doing for from give had has have
  he help her here him his how i if in into is it its just kindly know let like m may might more most much need of on onto
  or our please provide re s shall she should so some something such t tell than that the their them then there these
  they this those to too us ve very want was we were what when where whether which while who whom whose why will with
  would you your`.split(/\s+/),
);

/** Common in speech but rare in tool names, so that their rarity there would overrate them. */
const loose = `all also another away back bottom bring catch come currently done down each even every everything first
  get go good great keep last make many me my myself near new next no not now off one only other out over own put really
  right run said same say see side still stop take thing think today together tomorrow top try turn two up use way well`;

const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
const camelJoint = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** Forms that the stemmer cannot trace back. */
const irregular = new Map(
  `sent:send wrote:write written:write sold:sell bought:buy paid:pay made:make ran:run found:find built:build spent:spend
  chose:choose chosen:choose broke:break broken:break hid:hide hidden:hide children:child indices:index`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

/** Nouns that the stemmer would merge with an unrelated word, as `settings` with `set`. */
const ownNouns = new Set(
  `accessibility accounting allowance author booking computer container conversion customer department expense heading
  importance important listing manager marketing news objective opening organization organizer performance presentation
  production publication rating recording setting severity terminal training`.split(/\s+/),
);

/** The search term of a plain word in lower case. */
export function stemOf(word: string): string {
  const singular = word.replace(/(?<!s|new)s$/, "");
  return ownNouns.has(singular) ? singular : stemmer(irregular.get(word) ?? word);
}

/** The search terms of one written word: `getUserIds` gives itself, `get`, `user` and `id`. */
function termsOfWord(word: string): string[] {
  // Scripts that are written without spaces are matched by pairs of characters.
  if (unspaced.test(word)) return word.length < 2 ? [word] : [...word.slice(1)].map((_, at) => word.slice(at, at + 2));
  const parts = word.split(camelJoint);
  return (parts.length > 1 ? [word, ...parts] : parts)
    .map((part) => part.toLowerCase().normalize("NFD").replace(/\p{M}/gu, ""))
    .filter((part) => !stopWords.has(part))
    .map(stemOf);
}

/** The stems of a text's words, in order. `known` saves stemming a word twice. */
export function termsOf(text: string, known = new Map<string, string[]>()): string[] {
  const terms: string[] = [];
  for (const word of text.match(/[\p{L}\p{N}]{1,40}/gu) ?? []) {
    const found = known.get(word) ?? termsOfWord(word);
    known.set(word, found);
    terms.push(...found);
  }
  return terms;
}

export const looseTerms: ReadonlySet<string> = new Set(termsOf(loose));
