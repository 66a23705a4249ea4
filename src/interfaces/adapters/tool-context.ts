import { textOf, visit } from "./message-shapes.js";

interface ModelCall {
  /** Calls that the model made together have the same turn, and may have run in any order. */
  turn: number;
  skill?: "function" | "command";
}

interface Result extends ModelCall {
  text: string;
}

const removed = "[Old result removed";
/** As the notices of a cut or of an attachment give it, and so do our own notes. */
const savedPath = /(?<=saved in |are in |cut: |saved as |, )\/home\/workspace\/\.out\/[\w-]+(?:\.\w+)?/g;
const maxPaths = 3;
/** How `read_skill` starts its answer when the active skills have changed. */
const skillsRead = /^(# |No skill is active)/;

/**
 * A new list in which all tool results but the last `count` are short notes. The instructions of the active skills stay.
 * It takes the messages of OpenAI Chat, Responses and Agents, Anthropic, the AI SDK and LangChain.
 */
export function toolContextCount<Message>(messages: readonly Message[], count: number): Message[] {
  if (!(count >= 0) || Math.floor(count) !== count) {
    throw new RangeError(`toolContextCount: the count must be a whole number from 0 up, not ${count}`);
  }
  const results = resultsIn(messages);
  const activeSince = results.findLast(({ skill, text }) => skill === "function" && skillsRead.test(text))?.turn ?? 0;
  const notes = results.map(({ skill, turn, text }, at) =>
    at >= results.length - count || (skill && turn >= activeSince) ? undefined : noteFor(text),
  );
  const noteOfCall = new Map<unknown, string | undefined>();
  let next = 0;
  const rewrite = (message: Message): unknown =>
    visit(message, {
      call() {},
      result: (id) => noteOfCall.set(id, notes[next++]).get(id),
      images: (id) => noteOfCall.get(id),
    });
  return messages.map(rewrite) as Message[];
}

function resultsIn(messages: readonly unknown[]): Result[] {
  const calls = new Map<unknown, ModelCall>();
  const results: Result[] = [];
  for (const message of messages) {
    visit(message, {
      call: (id, name, input) => calls.set(id, { turn: results.length, skill: skillUse(String(name), input) }),
      result: (id, content) => void results.push({ turn: results.length, ...calls.get(id), text: textOf(content) }),
      images: () => undefined,
    });
  }
  return results;
}

/** A script that mentions `read_skill` may not have run it. So its result is kept, and earlier skills' results too. */
function skillUse(name: string, input: unknown): ModelCall["skill"] {
  if (/(^|__)read_skill$/.test(name)) return "function";
  return /(^|__)shell$/.test(name) && JSON.stringify(input ?? "").includes("read_skill") ? "command" : undefined;
}

function noteFor(text: string): string {
  const paths = [...new Set(text.match(savedPath))].slice(0, maxPaths);
  return paths.length > 0 ? `${removed}; it is saved in ${paths.join(", ")}]` : `${removed}]`;
}
