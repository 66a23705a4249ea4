import { firstSentence, oneLine } from "../../../bash/text/prose.js";
import type { Source } from "../../../tools/protocol/source.js";

/** Twenty of these must fit, with the definition of `shell`, in 500 tokens. */
const maxChars = 56;

/** Words that any server's tools could have in their names. */
const common = new Set(
  `a add all an and api by create delete fetch find for from get id in info list mcp of on or post put read remove
   server set the to tool tools update with`.split(/\s+/),
);

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? []
  );
}

/** A few words that tell a model when to reach for the source: what it calls itself, and what its tools are about. */
export function describe({ name, title, instructions, tools }: Source): string | undefined {
  const known = new Set([...common, ...wordsOf(name)]);
  const isNew = (word: string): boolean => !known.has(word);
  const heading = [oneLine(title), firstSentence(instructions, 200).replace(/^#+ *|\.$/g, "")].find(
    (text) =>
      text.length <= maxChars * 0.75 && wordsOf(text).some((word) => isNew(word) && !name.toLowerCase().includes(word)),
  );
  for (const word of wordsOf(heading ?? "")) known.add(word);
  const stressed = new Set(wordsOf(firstSentence(instructions, 200)));
  const counts = new Map<string, number>();
  for (const word of tools.flatMap((tool) => wordsOf(tool.name)).filter(isNew)) {
    const spelling = [word.replace(/s$/, ""), `${word}s`].find((other) => counts.has(other)) ?? word;
    counts.set(spelling, (counts.get(spelling) ?? (stressed.has(word) ? 1 : 0)) + 1);
  }
  let description = heading ?? "";
  for (const [word] of [...counts].sort(([, one], [, other]) => other - one)) {
    const longer = description === "" ? word : `${description}${description === heading ? ":" : ","} ${word}`;
    if (longer.length > maxChars) break;
    description = longer;
  }
  return description || undefined;
}
