import { after, type Maybe, mapEach } from "../../runtime/maybe.js";
import { ExpansionError } from "../errors.js";
import { expandablePieces } from "../expansion/pieces.js";
import { compileText, type Expander } from "../expansion/word.js";
import type { ShellProcess } from "../shell.js";
import { compileExpression, type Evaluator, evaluate } from "./evaluate.js";
import { type Int, plainInteger } from "./integers.js";
import { slotMarker, slotPattern } from "./parser.js";

const noSlots: readonly string[] = [];

/**
 * Compiles arithmetic as written in a script. Bash expands `$x` into the text and then parses that.
 * Where the expansions turn out to be plain integers, the text parsed once with slots for them is the same.
 */
export function compileArithmetic(written: string): Expander<Int> {
  const expansions: Expander<string>[] = [];
  // A value inside [...] stays in its slot, so that a key with `]` or quotes in it is never parsed.
  const inSubscript: boolean[] = [];
  let template = "";
  let openBrackets = 0;
  for (const piece of expandablePieces(written)) {
    if (piece.type === "text") {
      template += piece.text.replaceAll('"', "");
      openBrackets += piece.text.split("[").length - piece.text.split("]").length;
    } else {
      template += slotMarker(expansions.length);
      expansions.push(compileText([piece]));
      inSubscript.push(openBrackets > 0);
    }
  }
  const precompiled = tryCompile(template);
  if (precompiled && expansions.length === 0) return (sh) => precompiled(sh, noSlots);
  const compute = (sh: ShellProcess, slots: string[]): Int => {
    const fits = (value: string, index: number): boolean => inSubscript[index] || plainInteger(value) !== undefined;
    if (precompiled && slots.every(fits)) return precompiled(sh, slots);
    const fill = (marker: string, index: string): string => (inSubscript[+index] ? marker : (slots[+index] ?? ""));
    return evaluate(sh, template.replace(slotPattern, fill), slots);
  };
  return (sh): Maybe<Int> =>
    after(
      mapEach(expansions, (expand) => expand(sh)),
      (slots) => compute(sh, slots),
    );
}

/** A fault is reported when the expression is reached, as in bash; and `16#$x` parses only once expanded. */
function tryCompile(template: string): Evaluator | undefined {
  try {
    return compileExpression(template);
  } catch (error) {
    if (error instanceof ExpansionError) return undefined;
    throw error;
  }
}
