import { createMcpHandler } from "@modelcontextprotocol/server";
import { isFields } from "../../sources/results.js";
import { createServer } from "../server.js";
import type { Visit } from "./visit.js";

/** Protocol 2026-07-28. Each request has a handler of its own, so a subscriber hears only of its own tools. */
export async function serveModern(visit: Visit, body: unknown): Promise<Response> {
  const method = isFields(body) && body.method;
  const instructions = method === "server/discover" ? await visit.instructions() : undefined;
  const handler = createMcpHandler(
    () =>
      createServer({
        instructions,
        definitions: (context) => visit.definitions(context),
        call: (params, context) =>
          visit.hub.roaming.serve(visit.subject, context, (options) => visit.call(params, options)),
      }),
    { legacy: "reject" },
  );
  if (method === "subscriptions/listen") {
    visit.hold(
      () => handler.notify.toolsChanged(),
      () => void handler.close(),
    );
  }
  return handler.fetch(visit.request, { parsedBody: body });
}
