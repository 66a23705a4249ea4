import type { Callbacks } from "../../catalog/control.js";
import type { Answer, Question } from "../../catalog/source.js";
import { approvalRequest } from "../../shell/approval.js";
import { type Fields, isFields } from "../../sources/results.js";
import { listOf } from "../../tools/json.js";
import { cleanText, oneLine } from "../../tools/prose.js";
import type { Prompter } from "./prompter.js";

type Value = NonNullable<Answer["content"]>[string];
type Read = (prompt: string) => Promise<string | undefined>;

const isYes = (answer = ""): boolean => /^y(es)?$/i.test(answer.trim());
const say = (text: string): unknown => process.stdout.write(`${text}\n`);

/** Approvals and servers' questions, put to the person at the terminal. */
export function askingAt(prompter: Prompter): Callbacks {
  return {
    async onApproval(call, { signal }) {
      say(approvalRequest(call));
      return isYes(await prompter.ask("[y/N] ", signal));
    },
    onQuestion(question, { tool, signal }) {
      say(`${tool} asks: ${cleanText(question.message)} ${oneLine(question.url)}`.trimEnd());
      return fillIn(question, (prompt) => prompter.ask(prompt, signal));
    },
  };
}

async function fillIn({ requestedSchema }: Question, read: Read): Promise<Answer> {
  if (!isYes(await read("Go on? [y/N] "))) return { action: "decline" };
  if (!isFields(requestedSchema?.properties)) return { action: "accept" };
  const entries: [string, Value][] = [];
  for (const [name, field] of Object.entries(requestedSchema.properties)) {
    const schema = isFields(field) ? field : {};
    const mayBeEmpty = "default" in schema || !listOf(requestedSchema.required).includes(name);
    for (;;) {
      const line = await read(promptFor(name, schema));
      if (line === undefined) return { action: "cancel" };
      if (line === "" && mayBeEmpty) break;
      const value = parseValue(line, schema);
      if (value === undefined) continue;
      entries.push([name, value]);
      break;
    }
  }
  return { action: "accept", content: Object.fromEntries(entries) };
}

function choicesOf(schema: Fields): unknown[] {
  if (isFields(schema.items)) return choicesOf(schema.items);
  const titled = listOf(schema.oneOf ?? schema.anyOf).filter(isFields);
  return [...listOf(schema.enum), ...titled.map((choice) => choice.const)];
}

function promptFor(name: string, schema: Fields): string {
  const kind = choicesOf(schema).join("|") || (schema.type === "boolean" ? "y/n" : schema.type);
  return `${oneLine(`${schema.title ?? name} (${kind})${"default" in schema ? ` [${schema.default}]` : ""}`)}: `;
}

/** Gives nothing for a line that is no value of the field. */
function parseValue(line: string, schema: Fields): Value | undefined {
  if (schema.type === "boolean") return /^(y|yes|n|no)$/i.test(line.trim()) ? isYes(line) : undefined;
  if (schema.type === "number" || schema.type === "integer") {
    const isValid = schema.type === "number" ? Number.isFinite : Number.isSafeInteger;
    return line.trim() !== "" && isValid(Number(line)) ? Number(line) : undefined;
  }
  const choices = choicesOf(schema);
  const items = schema.type === "array" ? line.split(",").map((item) => item.trim()) : [line];
  if (choices.length > 0 && !items.every((item) => choices.includes(item))) return undefined;
  return schema.type === "array" ? items : line;
}
