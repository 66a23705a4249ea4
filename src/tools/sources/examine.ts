import type { SourceStatus } from "../protocol/source.js";
import { McpSource } from "./mcp-source.js";
import type { ServerConfig } from "./server-config.js";
import type { Diagnosis } from "./supervisor.js";

export interface Examination extends Diagnosis {
  name: string;
  status: SourceStatus;
  tools: number;
}

/** Starts a server whatever the cache holds, lists its tools and ends it. The cache then has the new list. */
export async function examine(name: string, server: ServerConfig): Promise<Examination> {
  const source = new McpSource(name, server, { fresh: true });
  return examinationOf(source).finally(() => source.close());
}

export async function examinationOf(source: McpSource): Promise<Examination> {
  await source.listed();
  const { name, status, tools, diagnosis } = source;
  return { name, status, tools: tools.length, ...diagnosis };
}
