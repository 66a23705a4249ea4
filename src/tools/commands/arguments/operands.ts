import { isObject, tryJson } from "../../../bash/text/json.js";
import { quoteIfNeeded } from "../../../bash/text/quote.js";
import { closestNames } from "../../../bash/text/suggest.js";
import { preview } from "../../../bash/text/text.js";
import type { Shape } from "../schema/shape.js";
import type { ArgumentDraft } from "./assemble.js";
import type { CommandLine, Operand } from "./command-line.js";
import { findTarget, flagFor, flagList } from "./names.js";

const maxEchoed = 80;
const maxWords = 30;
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
  draft: ArgumentDraft,
): void {
  const { flags, operands } = line;
  const first = operands[0] as Operand;
  const given = new Set(flags.map(({ target }) => target.path[0]));
  const [property, other] = shape.required.length > 0 ? shape.required : shape.defaults.keys();
  const isOpen = property !== undefined && other === undefined && !given.has(property) && !given.has(undefined);
  if (isOpen && operands.length === 1 && !evidentMeaning(first, shape)) {
    const target = { path: [property], shape: shape.properties.get(property) as Shape };
    flags.push({ spelling: flagFor(shape, property), target, value: first.text, fromFile: false });
    return;
  }

  const corrections = words.length <= maxWords ? correctionsFor(operands, shape, given) : [undefined];
  const corrected = words.map((word) => (word === "--" ? [] : [echo(word)]));
  for (const [at, correction] of corrections.entries()) {
    if (!correction) continue;
    corrected[(operands[at] as Operand).index] = correction.words;
    draft.explained.add(correction.property);
  }
  const advice = corrections.includes(undefined)
    ? `; give each value after its flag, quoted if it has spaces. ${flagList(shape)}`
    : `. Did you mean: ${[name, ...corrected.flat()].join(" ")}`;
  draft.faults.push(`unexpected operand ${preview(first.text)}${advice}`);
}

/** Plain operands continue the list before them, or else fill the required properties in order. */
function correctionsFor(operands: Operand[], shape: Shape, given: Set<string | undefined>): (Correction | undefined)[] {
  const evident = operands.map((operand) => evidentMeaning(operand, shape));
  const leading = [...shape.properties.keys()].slice(0, operands[0]?.index === 0 ? 1 : 0);
  const open = (shape.required.length > 0 ? shape.required : leading).filter(
    (property) => !given.has(property) && !evident.some((meaning) => meaning?.property === property),
  );
  let list: string | undefined;
  return operands.map(({ text, follows }, at) => {
    if (evident[at]) return evident[at];
    if (follows?.target.shape.is("array"))
      return { words: [follows.spelling, echo(text)], property: follows.target.path[0] };
    const property = open.shift() ?? list;
    if (property === undefined) return undefined;
    list = shape.properties.get(property)?.is("array") ? property : undefined;
    return { words: [flagFor(shape, property), echo(text)], property };
  });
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
