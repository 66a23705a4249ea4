import { fieldsOf, isObject, type JsonObject } from "../../bash/text/json.js";
import { type Answer, type Question, type SourceCallOptions, SourceError } from "../protocol/source.js";
import { repairParams } from "./repair-message.js";
import type { RootsExchange } from "./roots-exchange.js";

function defaultsOf({ requestedSchema }: Question): JsonObject {
  const properties = Object.entries(fieldsOf(requestedSchema?.properties));
  const defaults = properties.map(([name, property]) => [name, isObject(property) ? property.default : undefined]);
  return Object.fromEntries(defaults.filter(([, value]) => value !== undefined));
}

/** Puts a server's question to whoever made the call. */
export async function ask(params: unknown, caller: Pick<SourceCallOptions, "onQuestion"> | undefined): Promise<Answer> {
  if (!caller?.onQuestion) return { action: "decline" };
  const question: Question = { message: "", ...(isObject(params) && repairParams(params)) };
  const answer = await caller.onQuestion(question);
  if (answer.action !== "accept" || !question.requestedSchema) return answer;
  return { ...answer, content: { ...defaultsOf(question), ...answer.content } as Answer["content"] };
}

/** The parameters that continue a request which the server has answered with `input_required`. */
export async function supplyInput(
  { inputRequests, requestState }: JsonObject,
  caller: SourceCallOptions,
  roots: RootsExchange | undefined,
): Promise<JsonObject> {
  const answers: [string, object][] = [];
  for (const [key, request] of Object.entries(inputRequests ?? {})) {
    const method = request?.method;
    if (method === "elicitation/create") answers.push([key, await ask(request.params, caller)]);
    else if (method === "roots/list") answers.push([key, (await roots?.list()) ?? { roots: [] }]);
    else throw new SourceError(`the server needs ${method}, which mcpsh does not offer`, { sent: true });
  }
  return {
    ...(answers.length > 0 && { inputResponses: Object.fromEntries(answers) }),
    requestState: requestState ?? undefined,
  };
}
