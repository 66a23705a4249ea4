import type { Context } from "../../bash/command/context.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { ShellError } from "../../bash/runtime/errors.js";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { extraTool } from "../catalog/rules.js";
import type { CallContext } from "../policy/call-context.js";
import { callTool } from "../policy/gate.js";
import type { Source } from "../protocol/source.js";
import { sourceWord } from "./sources.js";

/** A request whose refusal by the server is thrown. */
export async function ask(
  context: CallContext,
  source: Source,
  method: string,
  params: JsonObject,
  budget: Budget,
): Promise<JsonObject> {
  const kind = method.startsWith("prompts/") ? "prompts" : "resources";
  if (!source.request) throw new ShellError(`${source.name} has no ${kind}`);
  const call = { tool: extraTool(source, kind), args: { method, ...params }, kind: "request" } as const;
  const answer = await callTool(context, call, budget);
  if (!answer.isError) return answer;
  const message = oneLine(listOf(answer.content).filter(isObject)[0]?.text);
  const isUnsupported = /-32601|method not found/i.test(message);
  throw new ShellError(isUnsupported ? `${sourceWord(source)} has no ${method.split("/")[0]}` : clip(message, 400));
}

/** Every page of a list such as `resources/list`, whose answers hold the entries under `key`. */
export async function listAll(
  context: CallContext,
  source: Source,
  method: string,
  key: string,
  io: Context,
): Promise<JsonObject[]> {
  const pages: JsonObject[][] = [];
  const cursors = new Set<string>();
  for (let params = {}; ; ) {
    const answer = await ask(context, source, method, params, io.budget);
    const { nextCursor: cursor } = answer;
    io.hold(JSON.stringify(answer).length);
    pages.push(listOf(answer[key]).filter(isObject));
    if (typeof cursor !== "string" || cursor === "") return pages.flat();
    if (cursors.has(cursor)) throw new ShellError(`${sourceWord(source)} repeats a page of ${method} without end`);
    cursors.add(cursor);
    params = { cursor };
    await io.budget.tick();
  }
}

/** Nothing in place of a refusal, for a list that a server need not offer. */
export function orNone(error: unknown): never[] {
  if (error instanceof ShellError) return [];
  throw error;
}
