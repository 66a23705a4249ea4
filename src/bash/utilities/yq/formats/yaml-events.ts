import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import { maxDepth } from "./value.js";

/** The line breaks and comments before a `]` or `}` that starts a line. */
type Gap = [start: number, end: number];

const withoutComment = (line: string): string =>
  line.replace(/(?<![^\s[{,:])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|(?<!\S)#.*/g, (token) =>
    token[0] === "#" ? "" : token,
  );

function gapsIn(text: string): Gap[] {
  const gaps: Gap[] = [];
  let codeEnd = 0;
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    const column = line.search(/\S/);
    if (codeEnd > 0 && /[\]}]/.test(line[column] ?? "")) gaps.push([codeEnd, index + column]);
    const { length } = withoutComment(line).trimEnd();
    if (length > 0) codeEnd = index + length;
  }
  return gaps;
}

function parseBlanked(text: string, gaps: Gap[]): Event[] {
  let blanked = "";
  for (const [start, end] of gaps) blanked += text.slice(blanked.length, start) + " ".repeat(end - start);
  return parseEvents(blanked + text.slice(blanked.length), { maxDepth });
}

/**
 * People put the `]` of a list under its key. The standard and this parser refuse that, but other readers take it.
 * Such text is parsed with each bracket joined to the line above by spaces, so that no offset changes.
 */
export function eventsOf(text: string): Event[] {
  try {
    return parseEvents(text, { maxDepth });
  } catch (error) {
    if (!(error instanceof YAMLException) || error.reason !== "deficient indentation") throw error;
  }
  const gaps = gapsIn(text);
  const events = parseBlanked(text, gaps);
  // A bracket inside a scalar, such as a block of JSON, must stay on its line.
  const scalars = events.filter((event) => event.type === EVENT_ID.SCALAR);
  let next = 0;
  const outside = gaps.filter(([, bracket]) => {
    while ((scalars[next]?.valueEnd ?? Infinity) <= bracket) next++;
    return (scalars[next]?.valueStart ?? Infinity) > bracket;
  });
  return outside.length === gaps.length ? events : parseBlanked(text, outside);
}
