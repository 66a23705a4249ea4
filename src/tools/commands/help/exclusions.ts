// Schemas seldom say which fields exclude each other. Descriptions do.
import { wordsOf } from "./relevance.js";

const saysExclusive =
  /\b(either|exclusive|(only|exactly) one|one of|not both|instead|alternative(ly)?|(cannot|can't|not) be (used|combined|set|given)|conflicts?|incompatible|overrides|ignored (if|when))\b/i;
const saysOneField =
  /\b(?:(?:exactly|only|at most) one|a single) (?:of (?:the following|these)\b|(?:field|key|property|attribute)\b)/i;
const optionHeading = /\b(?:option|method|mode|alternative) (?:\d|[A-D])\b/i;
/** As in `workflowId` and `workflowUrl`, which are two ways to name one thing. */
const identifierKind = / (id|url|uri|slug|uid|uuid)$/;

const spaced = (text: string): string => wordsOf(text).join(" ").trim();
const mentions = (text: string, name: string): boolean => ` ${spaced(text)} `.includes(` ${spaced(name)} `);

export interface DescribedField {
  name: string;
  description: string;
}

/** Whether the two fields may not be given together. `about` describes their tool or object. In doubt, it says yes. */
export function excludeEachOther(left: DescribedField, right: DescribedField, about: string): boolean {
  if (saysOneField.test(about)) return true;
  const [a, b] = [spaced(left.name), spaced(right.name)];
  if (
    identifierKind.test(a) &&
    identifierKind.test(b) &&
    a.replace(identifierKind, "") === b.replace(identifierKind, "")
  )
    return true;
  const rulesOut = ({ description }: DescribedField, other: string): boolean =>
    saysExclusive.test(description) && mentions(description, other);
  if (rulesOut(left, b) || rulesOut(right, a)) return true;
  if (mentions(about, `${a} or ${b}`) || mentions(about, `${b} or ${a}`)) return true;
  const hasBoth = (text: string): boolean => mentions(text, a) && mentions(text, b);
  if (about.split(/[.!?]\s|\n/).some((sentence) => saysExclusive.test(sentence) && hasBoth(sentence))) return true;
  // Under "Option 1", "Option 2" and so on, a line and its bullets are one way to call.
  const ways = about
    .split(optionHeading)
    .slice(1)
    .map((section) => section.split(/\n(?!\s*[-*])/)[0] as string);
  return [a, b].every((name) => ways.some((way) => mentions(way, name))) && !ways.some(hasBoth);
}
