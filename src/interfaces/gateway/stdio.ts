import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { errorResult } from "../../tools/protocol/results.js";
import type { ShellSession } from "../library/session.js";
import { clientRequestOf } from "./client-link.js";
import { lostCall, ParkedCalls, resumptionIn, type StartCall } from "./parked-calls.js";
import { createServer, legacyOptions, patienceMs } from "./server.js";

/** Above `limits.scriptSize`, so that a long script gets the shell's refusal and not a closed connection. */
const maxBufferSize = 64 * 1024 * 1024;

/** Serves one client on stdin and stdout, as one conversation. It settles when the client has gone. */
export function serveOverStdio(session: ShellSession): Promise<void> {
  const parked = new ParkedCalls();
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
  serveStdio(({ era }) => serverOf(session, era === "modern" ? parked : undefined), { transport });
  // `serveStdio` takes the transport's handlers for itself and tells no one of the end.
  const { onclose } = transport;
  return new Promise((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
}

async function serverOf(session: ShellSession, parked: ParkedCalls | undefined): Promise<Server> {
  // A silent source is waited for once, not at every request.
  const deadline = Date.now() + patienceMs;
  const server: Server = createServer({
    instructions: await session.instructions({}, patienceMs),
    definitions: () => session.definitions({}, Math.max(1, deadline - Date.now())),
    async call(params, context) {
      const start: StartCall = (options) => session.call(params.name, params.arguments, options);
      if (!parked) return start(legacyOptions(context, server.getClientCapabilities()));
      const resumption = resumptionIn(context);
      if (resumption) return parked.resume(resumption, clientRequestOf(context)) ?? errorResult(lostCall);
      if (params.name === "shell") parked.cancelAbandoned();
      return parked.start(context, start);
    },
  });
  server.onclose = session.onDefinitionsChange(() => void server.sendToolListChanged().catch(() => {}));
  return server;
}
