import type { Context } from "../../bash/command/context.js";
import { ShellError } from "../../bash/runtime/errors.js";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { extraTool } from "../catalog/rules.js";
import type { CallContext } from "../policy/call-context.js";
import { callTool } from "../policy/gate.js";
import { callFromScript, noteUnsent } from "../policy/script-calls.js";
import { lists, readPages } from "../protocol/pages.js";
import { type ListKind, type Source, SourceError } from "../protocol/source.js";
import { requireSource, sourceWord } from "./sources.js";

/** As with a misspelt command, what a script makes of a misspelt source must not feed a write. */
export function sourceToAsk(context: CallContext, name: string, io: Context): Source {
  try {
    return requireSource(context, name);
  } catch (error) {
    noteUnsent(context, io.name, error, io);
    throw error;
  }
}

/** A request whose refusal by the server is thrown. */
export async function ask(
  context: CallContext,
  source: Source,
  method: string,
  params: JsonObject,
  io: Context,
): Promise<JsonObject> {
  const kind = method.startsWith("prompts/") ? "prompts" : "resources";
  if (!source.request) throw new ShellError(`${source.name} has no ${kind}`);
  const call = { tool: extraTool(source, kind), args: { method, ...params }, kind: "request" } as const;
  // A refusal of these only means that there is no more to list, so the script has not failed.
  const isOptional = method === lists.resourceTemplates.method || params.cursor === "";
  const answer = await (isOptional ? callTool(context, call, io.budget) : callFromScript(context, call, io));
  if (!answer.isError) return answer;
  const message = oneLine(listOf(answer.content).filter(isObject)[0]?.text);
  const isUnsupported = /-32601|method not found/i.test(message);
  throw new ShellError(isUnsupported ? `${sourceWord(source)} has no ${method.split("/")[0]}` : clip(message, 400));
}

/** Every page of one of a source's lists. */
export async function listAll(
  context: CallContext,
  source: Source,
  kind: ListKind,
  io: Context,
): Promise<JsonObject[]> {
  const getPage = async (params: JsonObject): Promise<JsonObject> => {
    const answer = await ask(context, source, lists[kind].method, params, io).catch((error: unknown) => {
      // A refusal of an empty cursor means that the cursor stood for the end.
      if (params.cursor === "" && error instanceof ShellError && error.exitCode === 1) return {};
      throw error;
    });
    io.hold(JSON.stringify(answer).length);
    await io.budget.tick();
    return answer;
  };
  try {
    return (await readPages(kind, getPage)).entries;
  } catch (error) {
    throw error instanceof SourceError ? new ShellError(`${sourceWord(source)}: ${error.message}`) : error;
  }
}

/** Nothing in place of a refusal, for a list that a server need not offer. */
export function orNone(error: unknown): never[] {
  if (error instanceof ShellError) return [];
  throw error;
}
