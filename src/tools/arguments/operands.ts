import { quoteIfNeeded } from "../../io/quote.js";
import { preview } from "../../io/text.js";
import { isObject, tryJson } from "../json.js";
import type { Shape } from "../schema/shape.js";
import { closestNames } from "../suggest.js";
import type { Draft } from "./assemble.js";
import type { CommandLine, Operand } from "./command-line.js";
import { findTarget, flagFor } from "./names.js";

const maxEchoed = 80;
const truths = /^(1|y|yes|on)$/i;
const falsehoods = /^(0|n|no|off)$/i;

/** The words that an operand was probably meant as, and the property that they fill. */
interface Correction {
  words: string[];
  property: string | undefined;
}

/** One plain operand becomes the only required property. Any others are refused with the line that was probably meant. */
export function placeOperands(
  name: string,
  words: readonly string[],
  line: CommandLine,
  shape: Shape,
  draft: Draft,
): void {
  const given = new Set(line.flags.map(({ target }) => target.path[0]));
  const open = shape.required.filter((property) => !given.has(property));
  const evident = line.operands.map((operand) => evidentMeaning(operand, shape));
  const [first] = line.operands;
  const [property] = open;
  if (first && property !== undefined && line.operands.length === 1 && shape.required.length === 1 && !evident[0]) {
    const target = { path: [property], shape: shape.properties.get(property) as Shape };
    if (!given.has(undefined)) {
      line.flags.push({ spelling: flagFor(shape, property), target, value: first.text, fromFile: false });
      return;
    }
  }

  const unfilled = open.filter((candidate) => !evident.some((meaning) => meaning?.property === candidate));
  const corrected = words.map((word) => [echo(word)]);
  let isComplete = true;
  let list: string | undefined;
  for (const [at, { text, index, follows }] of line.operands.entries()) {
    let correction = evident[at];
    if (!correction) {
      const continued = follows?.target.shape.is("array") && unfilled.length === 0 ? follows.target.path[0] : undefined;
      const filled = continued ?? unfilled.shift() ?? list;
      list = filled !== undefined && shape.properties.get(filled)?.is("array") ? filled : undefined;
      if (filled !== undefined) {
        correction = {
          words: [continued ? `${follows?.spelling}` : flagFor(shape, filled), echo(text)],
          property: filled,
        };
      }
    }
    if (correction) {
      corrected[index] = correction.words;
      draft.explained.add(correction.property);
    } else isComplete = false;
  }
  const fault = `unexpected operand ${preview(first?.text ?? "")}`;
  const meant = corrected.flat().filter((word) => word !== "--");
  draft.faults.push(
    isComplete && meant.length <= 40
      ? `${fault}. Did you mean: ${[name, ...meant].join(" ")}`
      : `${fault}; give each value after its flag, quoted if it has spaces. ${flagList(shape)}`,
  );
}

const echo = (word: string): string => (word.length > maxEchoed ? "'…'" : quoteIfNeeded(word));

/** What an operand means if it is `prop=value`, a JSON object of arguments, or a yes or no after a switch. */
function evidentMeaning({ text, follows }: Operand, shape: Shape): Correction | undefined {
  if (follows?.value === true && (truths.test(text) || falsehoods.test(text))) {
    return { words: [String(truths.test(text))], property: follows.target.path[0] };
  }
  const [assignment, key = ""] = /^([\w.$-]{1,80}):?=/.exec(text) ?? [];
  if (assignment) {
    const [near] = key.length > 3 ? closestNames(key, [...shape.properties.keys()]) : [];
    const property = findTarget(shape, key, true)?.path[0];
    const flag = property === undefined ? near && flagFor(shape, near) : quoteIfNeeded(`--${key}`);
    if (flag) return { words: [flag, echo(text.slice(assignment.length))], property: property ?? near };
  }
  const json = text.startsWith("{") && text.length < 100_000 ? tryJson(text) : undefined;
  const keys = isObject(json) ? Object.keys(json) : undefined;
  const isArguments = keys && (shape.required.length === 0 || shape.required.every((name) => keys.includes(name)));
  return isArguments ? { words: ["--json", echo(text)], property: undefined } : undefined;
}

export function flagList(shape: Shape): string {
  const flags = [...shape.properties.keys()].slice(0, 40).map((name) => flagFor(shape, name));
  return flags.length > 0 ? `Flags: ${flags.join(" ")}${shape.properties.size > 40 ? " …" : ""}` : "It takes no flags.";
}
