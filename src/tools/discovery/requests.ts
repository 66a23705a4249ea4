import type { Context } from "../../bash/command/context.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { ShellError } from "../../bash/runtime/errors.js";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import type { ToolAccess } from "../policy/access.js";
import type { Source } from "../protocol/source.js";
import { sourceWord } from "./sources.js";

/** A request whose refusal by the server is thrown. */
export async function ask(
  access: ToolAccess,
  source: Source,
  method: string,
  params: JsonObject,
  budget: Budget,
): Promise<JsonObject> {
  const answer = await access.request(source, method, params, budget);
  if (!answer.isError) return answer;
  const message = oneLine(listOf(answer.content).filter(isObject)[0]?.text);
  const isUnsupported = /-32601|method not found/i.test(message);
  throw new ShellError(isUnsupported ? `${sourceWord(source)} has no ${method.split("/")[0]}` : clip(message, 400));
}

/** Every page of a list such as `resources/list`, whose answers hold the entries under `key`. */
export async function listAll(
  access: ToolAccess,
  source: Source,
  method: string,
  key: string,
  io: Context,
): Promise<JsonObject[]> {
  const pages: JsonObject[][] = [];
  const cursors = new Set<string>();
  for (let params = {}; ; ) {
    const answer = await ask(access, source, method, params, io.budget);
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
