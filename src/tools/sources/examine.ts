import type { SourceStatus } from "../protocol/source.js";
import { createMcpSource } from "./mcp-source.js";
import type { ServerConfig } from "./server-config.js";
import type { Diagnosis } from "./supervisor.js";

export interface Examination extends Diagnosis {
  name: string;
  status: SourceStatus;
  tools: number;
}

/** Starts a server whatever the cache holds, lists its tools and ends it. The cache then has the new list. */
export async function examine(name: string, server: ServerConfig): Promise<Examination> {
  const source = createMcpSource(name, server, { fresh: true });
  await source.listed();
  const { status, tools, diagnosis } = source;
  await source.close();
  return { name, status, tools: tools.length, ...diagnosis };
}
