import type { Source, ToolDefinition } from "../../../tools/protocol/source.js";
import { McpSource } from "../../../tools/sources/mcp-source.js";
import type { ClientServerEntry } from "../../config/clients/setup.js";
import { failureOf } from "../../cost/inventory.js";
import type { Batch } from "./batches.js";
import { describe } from "./describe.js";

/** What came of starting a server once. */
export interface StartResult {
  tools: readonly ToolDefinition[];
  failure: string | undefined;
}

export type StartResults = Map<ClientServerEntry, StartResult>;

/** Anyone may have written a file in the current folder, so its servers start only if named or approved. */
export function mayStart({ standing }: ClientServerEntry, { named }: Batch): boolean {
  return named || standing === "approved";
}

/** Starts each server once, and gives a description to those that have none. */
export async function survey(batches: Batch[]): Promise<StartResults> {
  const started = new Map<string, Source>();
  const look = async (entry: ClientServerEntry): Promise<[ClientServerEntry, StartResult]> => {
    const key = JSON.stringify([entry.name, entry.server]);
    const source = started.get(key) ?? new McpSource(entry.name, entry.server, { fresh: true });
    started.set(key, source);
    await source.listed();
    const description = entry.server.description ?? describe(source);
    if (description) entry.server = { description, ...entry.server };
    return [entry, { tools: source.tools, failure: failureOf(source) }];
  };
  const entries = batches.flatMap((batch) => batch.servers.filter((entry) => mayStart(entry, batch)));
  try {
    return new Map(await Promise.all(entries.map(look)));
  } finally {
    await Promise.all([...started.values()].map((source) => source.close()));
  }
}
