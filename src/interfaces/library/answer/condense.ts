// Ways to fit output into the cap that lose less than cutting it.
import { tryJson } from "../../../bash/text/json.js";
import { endedLine } from "../../../bash/text/text.js";
import type { Echoes } from "./capture.js";

/** Longer output would not fit anyway. */
const maxCondensedChars = 256 * 1024;
const minFolded = 3;

/** Puts each indented JSON document on one line. Numbers and strings keep their spelling. */
function withoutIndentation(text: string): string {
  return text.replace(/^[[{]\r?\n(?:[ \t].*\r?\n)+[\]}]/gm, (block) =>
    tryJson(block) === undefined ? block : block.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1"),
  );
}

/** Keeps each command's first answer, and counts its others. */
function withoutEchoes(text: string, echoes: Echoes): { text: string; counts: string[] } {
  const counts: string[] = [];
  for (const [command, answers] of echoes) {
    if (answers.length <= minFolded) continue;
    let at = text.indexOf(answers[0] as string) + (answers[0] as string).length;
    let kept = text.slice(0, at);
    for (const answer of answers.slice(1)) {
      const start = text.indexOf(answer, at);
      if (start < 0) continue;
      kept += text.slice(at, start);
      at = start + answer.length;
    }
    text = kept + text.slice(at);
    counts.push(`${answers.length - 1} more results of ${command}`);
  }
  return { text, counts };
}

/** The same stdout within `maxChars`, with a line on what was left out, if that can be done. */
export function condense(
  stdout: string,
  echoes: Echoes,
  maxChars: number,
  save: () => string | undefined,
): string | undefined {
  if (stdout.length > maxCondensedChars) return undefined;
  const fitted = (text: string, what: string): string | undefined => {
    const path = text.length < maxChars && save();
    const whole = `${endedLine(text)}[${what}. The output as printed is saved in ${path}]\n`;
    return path && whole.length <= maxChars ? whole : undefined;
  };
  const compact = fitted(withoutIndentation(stdout), "This is all, with JSON unindented to fit");
  if (compact) return compact;
  const { text, counts } = withoutEchoes(stdout, echoes);
  return counts.length > 0 ? fitted(withoutIndentation(text), `Left out: ${counts.join(", ")}`) : undefined;
}
