import type { TransportServer } from "../../../tools/sources/server-config.js";
import { seedRecords } from "./data.js";

/** The `crm` demo: a real MCP server in this process, reached through the same client code as any other. */
export function demoServer(): TransportServer {
  const records = seedRecords();
  return {
    description: "A demo CRM with contacts, tickets and notes",
    async transport() {
      const [{ InMemoryTransport }, { serveStdio }, { crmServer }] = await Promise.all([
        import("@modelcontextprotocol/server"),
        import("@modelcontextprotocol/server/stdio"),
        import("./tools.js"),
      ]);
      const [ours, theirs] = InMemoryTransport.createLinkedPair();
      serveStdio(() => crmServer(records), { transport: theirs });
      return ours;
    },
  };
}
