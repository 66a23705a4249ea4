import { isObject, listOf } from "../../../bash/text/json.js";
import { cleanText, oneLine } from "../../../bash/text/prose.js";
import { approvalRequest } from "../../../tools/policy/approval.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { Answer, Question } from "../../../tools/protocol/source.js";
import { Field, type FieldValue, yesOrNo } from "./field.js";
import type { Keyboard } from "./keyboard.js";
import { LineEditor } from "./line-editor.js";
import type { Spinner } from "./spinner.js";
import { harmless, screen, tint } from "./terminal.js";

type Read = (prompt: string) => Promise<string | undefined>;

/** Approvals and servers' questions, put to the person at the terminal. */
export function askingAt(keyboard: Keyboard, spinner: Spinner): Callbacks {
  const converse = <T>(signal: AbortSignal, talk: (read: Read) => Promise<T>): Promise<T> => {
    const read: Read = (prompt) =>
      new LineEditor(keyboard, { prompt: `${tint("yellow", harmless(prompt))} `, signal }).read();
    return spinner.pausedFor(() => keyboard.afresh(() => talk(read)));
  };
  return {
    onApproval: (call, { signal, offersSession }) =>
      converse(signal, async (read) => {
        say(approvalRequest(call));
        // Named again, since long arguments push the first line off the screen.
        const answer = await read(
          `Call ${call.tool}? [y/N${offersSession ? ", or a for all its calls in this session" : ""}]`,
        );
        return offersSession && /^a(ll|lways)?$/i.test(answer?.trim() ?? "") ? "session" : yesOrNo(answer) === true;
      }),
    onQuestion: (question, { tool, signal }) =>
      converse(signal, (read) => {
        say(`${tool} asks:`);
        quote(question.message);
        quote(question.url);
        return fillIn(question, read);
      }),
  };
}

function say(text: string): void {
  screen.write(`${harmless(text)}\n`);
}

/** A server's words are set apart, so that they cannot pass for ours. */
function quote(text: unknown): void {
  const words = cleanText(text);
  if (words !== "") say(words.replace(/^/gm, "│ "));
}

async function fillIn({ requestedSchema = {} }: Question, read: Read): Promise<Answer> {
  const { properties, required } = requestedSchema;
  const fields = Object.entries(isObject(properties) ? properties : {});
  const consent = await read(fields.length > 0 ? "Answer? [y/N]" : "Accept? [y/N]");
  if (!yesOrNo(consent)) return { action: consent === undefined ? "cancel" : "decline" };
  if (!isObject(properties)) return { action: "accept" };
  const values: [string, FieldValue][] = [];
  for (const [name, schema] of fields) {
    const field = new Field(name, isObject(schema) ? schema : {}, listOf(required).includes(name));
    quote(field.description);
    const answer = await ask(field, read);
    if (!answer) return { action: "cancel" };
    if (answer.value !== undefined) values.push([name, answer.value]);
  }
  return { action: "accept", content: Object.fromEntries(values) };
}

async function ask(field: Field, read: Read): Promise<{ value?: FieldValue } | undefined> {
  for (;;) {
    const line = await read(`${oneLine(field.label)}:`);
    if (line === undefined) return undefined;
    const answer = field.read(line);
    if (!("fault" in answer)) return answer;
    say(oneLine(answer.fault));
  }
}
