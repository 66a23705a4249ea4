import { oneLine, shortList } from "../../bash/text/prose.js";
import { estimateTokens } from "../../bash/text/tokens.js";
import { wordOf } from "../../tools/catalog/names.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import type { Config } from "../config/schema.js";
import { instructionsFor } from "../library/functions/definitions.js";

/** Keeps the line and the definition of `shell` under 500 tokens together. */
const maxSourceTokens = 190;
const maxWords = 25;
/** Where it defers tools, Codex shows this much of the first line. */
const maxLineChars = 250;
/** Fewer words than this say too little about a source. */
const fewestWords = 3;

/** What `serve` tells a client. Clients that defer tools show the model little more than its first line. */
export async function serverInstructions(scope: RequestScope, config: Config, patienceMs: number): Promise<string> {
  return [sourcesLine(scope, config), await instructionsFor(scope, config, patienceMs)].filter(Boolean).join("\n\n");
}

/**
 * Names the sources. It depends only on the config, so that prompt caches stay valid. Long descriptions are cut to the
 * same number of words, and move to a second line if they still do not fit.
 */
function sourcesLine(scope: RequestScope, { mcpServers }: Config): string {
  const sources = scope.view().admitted.map(({ name }) => ({
    name: wordOf(name),
    words: oneLine(mcpServers[name]?.description).split(" ").filter(Boolean),
  }));
  if (sources.length === 0) return "The shell tool runs bash on virtual files. No sources are connected.";
  const described = (count: number): string =>
    sources
      .map(({ name, words }) => {
        const about = words
          .slice(0, count)
          .join(" ")
          .replace(/[.,;:]$/, "");
        return about ? `${name}: ${about}` : name;
      })
      .join("; ");
  const names = sources.map(({ name }) => name);
  const opening = (list: string): string => `Use the shell tool for the tools of ${list}.`;
  const fits = (text: string): boolean => estimateTokens(text, 6) <= maxSourceTokens;
  const counts = Array.from({ length: maxWords }, (_, fewer) => maxWords - fewer);
  const whole = counts
    .filter((count) => count >= fewestWords)
    .map(described)
    .find((list) => opening(list).length <= maxLineChars && fits(list));
  if (whole) return opening(whole);
  const shown = names.slice(0, maxSourceTokens).findLastIndex((_, index) => fits(shortList(names, index + 1))) + 1;
  const list = shown > 0 ? shortList(names, shown) : `${names.length} sources`;
  const details = counts.map(described).find((text) => text !== described(0) && fits(`${list} ${text}`));
  return details ? `${opening(list)}\n${details}.` : opening(list);
}
