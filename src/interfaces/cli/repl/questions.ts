import { fieldsOf, isObject, listOf } from "../../../bash/text/json.js";
import { cleanText, oneLine } from "../../../bash/text/prose.js";
import { approvalRequest } from "../../../tools/policy/approval.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import type { Answer, Question } from "../../../tools/protocol/source.js";
import { type FieldValue, FormField, yesOrNo } from "./field.js";
import type { Keyboard } from "./keyboard.js";
import { LineEditor } from "./line-editor.js";
import type { Spinner } from "./spinner.js";
import { printable, screen, styled } from "./terminal.js";

/** One exchange with the person. `read` gives nothing at the end of input. */
export interface Dialogue {
  write(text: string): void;
  read(prompt: string): Promise<string | undefined>;
}

export type Asking = Required<Omit<Callbacks, "onProgress">>;

type Converse = <T>(signal: AbortSignal, talk: (dialogue: Dialogue) => Promise<T>) => Promise<T>;

/** Asks at the REPL's prompt. */
export function askingAt(keyboard: Keyboard, spinner: Spinner): Callbacks {
  return askingIn((signal, talk) => {
    const dialogue: Dialogue = {
      write: (text) => void screen.write(text),
      read: (prompt) => new LineEditor(keyboard, { prompt: `${styled("yellow", prompt)} `, signal }).read(),
    };
    return spinner.pausedFor(() => keyboard.withoutTypeAhead(() => talk(dialogue)));
  });
}

/** Approvals and servers' questions, put to the person at the terminal. */
export function askingIn(converse: Converse): Asking {
  return {
    onApproval: (call, { signal, offersSession }) =>
      converse(signal, async (dialogue) => {
        say(dialogue, approvalRequest(call));
        // Named again, since long arguments push the first line off the screen.
        const answer = await read(
          dialogue,
          `Call ${call.tool}? [y/N${offersSession ? ", or a for all its calls in this session" : ""}]`,
        );
        return offersSession && /^a(ll|lways)?$/i.test(answer?.trim() ?? "") ? "session" : yesOrNo(answer) === true;
      }),
    onQuestion: (question, { tool, signal }) =>
      converse(signal, (dialogue) => {
        say(dialogue, `${tool} asks:`);
        quote(dialogue, question.message);
        quote(dialogue, question.url);
        return fillIn(question, dialogue);
      }),
  };
}

function read(dialogue: Dialogue, prompt: string): Promise<string | undefined> {
  return dialogue.read(printable(prompt));
}

function say(dialogue: Dialogue, text: string): void {
  dialogue.write(`${printable(text)}\n`);
}

/** A server's words are set apart, so that they cannot pass for ours. */
function quote(dialogue: Dialogue, text: unknown): void {
  const words = cleanText(text);
  if (words !== "") say(dialogue, words.replace(/^/gm, "│ "));
}

async function fillIn({ requestedSchema = {} }: Question, dialogue: Dialogue): Promise<Answer> {
  const { properties, required } = requestedSchema;
  const fields = Object.entries(fieldsOf(properties));
  const consent = await read(dialogue, fields.length > 0 ? "Answer? [y/N]" : "Accept? [y/N]");
  if (!yesOrNo(consent)) return { action: consent === undefined ? "cancel" : "decline" };
  if (!isObject(properties)) return { action: "accept" };
  const values: [string, FieldValue][] = [];
  for (const [name, schema] of fields) {
    const field = new FormField(name, fieldsOf(schema), listOf(required).includes(name));
    quote(dialogue, field.description);
    const answer = await ask(field, dialogue);
    if (!answer) return { action: "cancel" };
    if (answer.value !== undefined) values.push([name, answer.value]);
  }
  return { action: "accept", content: Object.fromEntries(values) };
}

async function ask(field: FormField, dialogue: Dialogue): Promise<{ value?: FieldValue } | undefined> {
  for (;;) {
    const line = await read(dialogue, `${oneLine(field.label)}:`);
    if (line === undefined) return undefined;
    const answer = field.read(line);
    if (!("fault" in answer)) return answer;
    say(dialogue, oneLine(answer.fault));
  }
}
