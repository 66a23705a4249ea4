import { createMcpHandler } from "@modelcontextprotocol/server";
import { isObject } from "../../io/json.js";
import { createServer } from "../server.js";
import type { Visit } from "./visit.js";

/** Protocol 2026-07-28. Each request has a handler of its own, so a subscriber hears only of its own tools. */
export async function serveModern(visit: Visit, body: unknown): Promise<Response> {
  const method = isObject(body) && body.method;
  const instructions = method === "server/discover" ? await visit.instructions() : undefined;
  const handler = createMcpHandler(
    () =>
      createServer({
        instructions,
        definitions: (context) => visit.definitions(context),
        call: (params, context) =>
          visit.hub.roaming.serve(visit.subject, visit.sessionOf(params), context, (options) =>
            visit.call(params, options),
          ),
      }),
    { legacy: "reject" },
  );
  const release = method === "subscriptions/listen" && visit.hold(handler.notify.toolsChanged, handler.close);
  const response = await handler.fetch(visit.request, { parsedBody: body });
  if (release && !response.headers.get("content-type")?.startsWith("text/event-stream")) release();
  return response;
}
