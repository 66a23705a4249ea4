import {
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { shortList } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import { lists } from "../../tools/protocol/pages.js";
import type { Source } from "../../tools/protocol/source.js";
import { requestFromSource } from "../library/functions/direct-calls.js";
import { patienceMs, type Service } from "./service.js";
import { addressPrefix, type ServedEntry, SourceLists } from "./source-lists.js";

type Destination = Pick<ServedEntry, "source" | "own">;

/** Serves the sources' prompts and resources. Reading one passes the gate, as it does from a script. */
export function serveSourceRequests(server: Server, service: Service): void {
  const { engine } = service;
  const listsFor = async (context: ServerContext): Promise<SourceLists> => {
    await engine.catchUp?.();
    return new SourceLists(await service.scope(context), patienceMs, engine.gate.warn);
  };

  for (const kind of ["prompts", "resources", "resourceTemplates"] as const) {
    server.setRequestHandler(lists[kind].method, async (_, context) => {
      const entries = await (await listsFor(context)).list(kind);
      return { [kind]: entries.map(({ entry }) => entry) } as never;
    });
  }

  const send = async (context: ServerContext, source: Source, args: JsonObject): Promise<JsonObject> => {
    const scope = await service.scope(context);
    // Completions come at each keystroke, so they never ask for approval.
    const mayAsk = args.method !== "completion/complete";
    const reply = await service.perform(context, (options) =>
      requestFromSource(engine, scope, source, args, mayAsk ? options : { signal: options.signal }),
    );
    if (isInputRequiredResult(reply)) return { ...reply };
    const { content, isError, ...answer } = reply;
    if (!isError) return answer;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, content.map(({ text }) => text).join("\n"));
  };

  server.setRequestHandler("prompts/get", async ({ params }, context) => {
    const { source, own } = await findPrompt(await listsFor(context), params.name);
    return send(context, source, { method: "prompts/get", name: own, arguments: params.arguments }) as never;
  });

  server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
    const { source, own } = await findResource(await listsFor(context), uri);
    const answer = await send(context, source, { method: "resources/read", uri: own });
    if (!answer.contents) return answer as never;
    const contents = listOf(answer.contents).filter(isObject);
    return { ...answer, contents: contents.map((part) => (part.uri === own ? { ...part, uri } : part)) } as never;
  });

  server.setRequestHandler("completion/complete", async ({ params: { ref, argument, context: known } }, context) => {
    const found = await listsFor(context);
    const { source, own } = await ("name" in ref ? findPrompt(found, ref.name) : findResource(found, ref.uri));
    if (!source.capabilities?.completions) return { completion: { values: [] } };
    const ownRef = { ...ref, ["name" in ref ? "name" : "uri"]: own };
    return send(context, source, { method: "completion/complete", ref: ownRef, argument, context: known }) as never;
  });
}

async function findPrompt(served: SourceLists, name: string): Promise<Destination> {
  const prompt = (await served.list("prompts")).find((entry) => entry.served === name);
  if (!prompt) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `no prompt ${preview(name)}`);
  return prompt;
}

async function findResource(served: SourceLists, uri: string): Promise<Destination> {
  const [first, ...others] = await served.locate(uri);
  if (!first) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `no source has ${preview(uri)}`, { uri });
  if (others.length === 0) return first;
  const choices = shortList([first, ...others].map(({ source }) => addressPrefix(source) + uri));
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `several sources may have it. Read one of: ${choices}`);
}
