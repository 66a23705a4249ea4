import { createInterface } from "node:readline";
import { inputRequired, type Server, type ServerContext } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { isObject, tryJson } from "../../bash/text/json.js";
import { hasLongIntegers } from "../../tools/protocol/exact-numbers.js";
import { errorResult } from "../../tools/protocol/results.js";
import type { Engine } from "../library/engine.js";
import type { ShellSession } from "../library/session.js";
import { capabilitiesIn, capabilitiesOfMessage, clientRequestOf } from "./client-link.js";
import type { ClientRoots } from "./client-roots.js";
import { restoreArguments } from "./exact-arguments.js";
import { serverInstructions } from "./instructions.js";
import { watchSourceLists } from "./list-changes.js";
import { lostCall, ParkedCalls, resumptionIn } from "./parked-calls.js";
import { createServer, legacyOptions } from "./server.js";
import { patienceMs, type Service } from "./service.js";

/** Above `limits.scriptSize`, so that a long script gets the shell's refusal and not a closed connection. */
const maxBufferSize = 64 * 1024 * 1024;
/** The `requestState` of a call that we have answered with a request for the client's roots, and that request's key. */
const rootsRound = "roots";

/** Serves one client on stdin and stdout, as one conversation. It settles when the client has gone. */
export function serveOverStdio(engine: Engine, session: ShellSession, roots: ClientRoots): Promise<void> {
  const parked = new ParkedCalls();
  // The SDK's transport rounds long integers as it parses, so lines that have any are kept here, by request id.
  const exactLines = new Map<unknown, string>();
  createInterface(process.stdin).on("line", (line) => {
    const message = hasLongIntegers(line) && tryJson(line);
    if (isObject(message) && message.method === "tools/call") exactLines.set(message.id, line);
  });
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
  serveStdio(({ era }) => serverOf(engine, session, roots, era === "modern" ? parked : undefined), { transport });
  // `serveStdio` has no hook for messages or for the end, so its handlers are wrapped.
  const { onclose, onmessage } = transport;
  transport.onmessage = (message) => {
    const capabilities = capabilitiesOfMessage(message);
    if (capabilities) roots.declare(capabilities);
    if ("id" in message && "method" in message && exactLines.has(message.id)) {
      restoreArguments(message, exactLines.get(message.id) as string);
      exactLines.delete(message.id);
    }
    onmessage?.(message);
  };
  return new Promise((resolve) => {
    transport.onclose = () => {
      onclose?.();
      roots.declare({});
      resolve();
    };
  });
}

async function serverOf(
  engine: Engine,
  session: ShellSession,
  roots: ClientRoots,
  parked: ParkedCalls | undefined,
): Promise<Server> {
  // A silent source is waited for once, not at every request.
  const deadline = Date.now() + patienceMs;
  const scope = session.scope({});
  roots.declare({});
  const server: Server = createServer({
    engine,
    instructions: await serverInstructions(scope, engine.config, patienceMs),
    scope: () => scope,
    definitions: () => session.definitions({}, Math.max(1, deadline - Date.now())),
    call: (params, options) => session.call(params.name, params.arguments, options),
    perform: parked
      ? parking(parked, roots)
      : (context, start) => start(legacyOptions(context, server.getClientCapabilities())),
  });
  const announce = (list: string): void =>
    void server.notification({ method: `notifications/${list}/list_changed` }).catch(() => {});
  const watches = [session.onDefinitionsChange(() => announce("tools")), watchSourceLists(scope, announce)];
  server.onclose = () => {
    for (const stop of watches) stop();
  };
  if (!parked) followRoots(server, roots);
  return server;
}

/** Before 2026-07-28 we ask for the roots after the handshake, and again when the client says that they changed. */
function followRoots(server: Server, roots: ClientRoots): void {
  const ask = (): void => {
    if (server.getClientCapabilities()?.roots) roots.expect(server.listRoots());
  };
  server.oninitialized = ask;
  server.setNotificationHandler("notifications/roots/list_changed", ask);
}

/** From 2026-07-28 nothing announces a change of roots, so each call begins by asking for them. */
function parking(parked: ParkedCalls, roots: ClientRoots): Service["perform"] {
  return async (context, start, params) => {
    const resumption = resumptionIn(context);
    if (!resumption && hasRoots(context) && context.mcpReq.method !== "completion/complete") {
      return inputRequired({ inputRequests: { [rootsRound]: { method: "roots/list" } }, requestState: rootsRound });
    }
    if (resumption?.token === rootsRound) roots.update(context.mcpReq.inputResponses?.[rootsRound]);
    else if (resumption) return parked.resume(resumption, clientRequestOf(context)) ?? errorResult(lostCall);
    if (params?.name === "shell") parked.cancelAbandoned();
    return parked.start(context, start, { roundsUsed: resumption ? 1 : 0 });
  };
}

function hasRoots(context: ServerContext): boolean {
  const capabilities = capabilitiesIn(context);
  return isObject(capabilities) && isObject(capabilities.roots);
}
