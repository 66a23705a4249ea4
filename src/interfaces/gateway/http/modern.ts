import { createMcpHandler } from "@modelcontextprotocol/server";
import { isObject } from "../../../bash/text/json.js";
import { createServer } from "../server.js";
import type { McpRequest } from "./mcp-request.js";

/** Protocol 2026-07-28. Each request has a handler of its own, so a subscriber hears only of its own tools. */
export async function serveModern(mcp: McpRequest, body: unknown): Promise<Response> {
  const method = isObject(body) && body.method;
  const instructions = method === "server/discover" ? await mcp.instructions() : undefined;
  const handler = createMcpHandler(
    () =>
      createServer(
        mcp.service(instructions, (context, start, params) =>
          mcp.replica.calls.serve({ subject: mcp.subject, session: params && mcp.sessionOf(params) }, context, start),
        ),
      ),
    { legacy: "reject" },
  );
  const release =
    method === "subscriptions/listen" && mcp.hold((list) => handler.notify[`${list}Changed`](), handler.close);
  const response = await handler.fetch(mcp.request, { parsedBody: body });
  if (release && !response.headers.get("content-type")?.startsWith("text/event-stream")) release();
  return response;
}
