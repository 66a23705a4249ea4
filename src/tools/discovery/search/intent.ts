import { termsOf } from "./words.js";

/** Whether a request, or a tool, only looks at things or changes them. */
export type Intent = "read" | "write";

const question = /^(how|what|which|who|when|where|why|is|am|are|did|does|has|was)\b/i;
/** As in "archive this email". The verbs that only read are few, and known below. */
const order = /^\w+ (\w+ )?(a|an|the|this|that|my|our)\b/i;
const reading = new Set(
  termsOf("get list find search read retrieve fetch show view see browse describe query inspect"),
);
const writing = new Set(
  termsOf(`create add new make insert generate register book start save send
    update edit modify change patch set rename adjust fix raise lower increase reduce mark replace swap move
    delete remove erase destroy discard purge trash forget cancel`),
);

/** By the first telling verb. */
export function intentOf(terms: readonly string[]): Intent | undefined {
  const verb = terms.find((term) => reading.has(term) || writing.has(term));
  return verb === undefined ? undefined : reading.has(verb) ? "read" : "write";
}

/** A request's verb comes early; a later one is more often a noun. */
export function intentOfQuery(query: string): Intent | undefined {
  if (question.test(query)) return "read";
  return intentOf(termsOf(query).slice(0, 3)) ?? (order.test(query) ? "write" : undefined);
}
