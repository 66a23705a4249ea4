import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ShellSession } from "../shell/session.js";
import { ParkedCalls } from "./parked-calls.js";
import { createServer } from "./server.js";

/** Above `limits.scriptSize`, so that a long script gets the shell's refusal and not a closed connection. */
const maxBufferSize = 64 * 1024 * 1024;

/** Serves one client on stdin and stdout, as one conversation. It settles when the client has gone. */
export function serveOverStdio(session: ShellSession): Promise<void> {
  const conversation = { session, parked: new ParkedCalls() };
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
  serveStdio(({ era }) => createServer(conversation, era), { transport });
  // `serveStdio` takes the transport's handlers for itself and tells no one of the end.
  const { onclose } = transport;
  return new Promise((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
}
