import { isObject, listOf } from "../../bash/text/json.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import type { RefusalError } from "../protocol/errors.js";
import type { Question, SourceCallOptions } from "../protocol/source.js";

const needsVisit = -32042;
const maxDataChars = 2000;

/** The text of a JSON-RPC error. If the server wants the user to open a page, the user is asked first. */
export async function refusalText(
  { code, message, data }: RefusalError,
  { onQuestion }: SourceCallOptions,
  hide: (text: string) => string,
): Promise<string> {
  const visits = listOf(code === needsVisit && isObject(data) && data.elicitations)
    .filter(isObject)
    .filter(({ url }) => typeof url === "string" && /^https?:\/\//i.test(url));
  const lines = [hide(message)];
  for (const visit of visits) {
    const question: Question = { ...visit, mode: "url", message: oneLine(visit.message) || message };
    const { action } = (await onQuestion?.(question)) ?? {};
    const page = hide(`${oneLine(visit.url)} (${question.message})`);
    if (action === "accept") lines.push(`The user was sent to ${page}. Call again when they have finished there.`);
    else lines.push(`${action === "decline" ? "The user declined" : "Ask the user"} to open ${page}.`);
  }
  if (visits.length === 0) {
    const detail = typeof data === "string" ? data : JSON.stringify(data ?? null);
    if (!/^(null|\{\}|\[\]|)$/.test(detail) && !message.includes(detail)) lines.push(clip(hide(detail), maxDataChars));
  }
  return lines.join("\n");
}
