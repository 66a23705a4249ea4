import { messageOf } from "../../bash/runtime/errors.js";
import { groupBy } from "../../bash/text/grouping.js";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { wordOf } from "../../tools/catalog/names.js";
import type { Source, ToolDefinition } from "../../tools/protocol/source.js";
import { listTools } from "../../tools/sources/tool-list.js";
import type { Config } from "../config/schema.js";
import { Engine } from "../library/engine.js";
import { ShellSession } from "../library/session.js";
import type { Handlers } from "../library/types.js";

export type SentTool = JsonObject & { name: string };

/** One source's tools as it sent them, before any repair. */
export interface SentList {
  source: string;
  tools: SentTool[];
  /** Why the list is missing or incomplete. */
  error?: string;
}

export interface Inventory {
  lists: SentList[];
  /** The command that each tool of a source becomes. */
  commandOf(source: string, tool: string): string;
  /** What a model is given in place of the tools. */
  definitions: ToolDefinition[];
}

const listTimeoutMs = 30_000;

export function isSentTool(entry: unknown): entry is SentTool {
  return isObject(entry) && typeof entry.name === "string" && entry.name !== "";
}

/** Opens the sources without their cached lists, and waits until each has answered or failed. */
export async function openFresh(config: Config, handlers: Handlers): Promise<Engine> {
  const servers = Object.entries(config.mcpServers).map(([name, server]) => [name, { ...server, cacheDuration: 0 }]);
  const engine = await Engine.open({ ...config, mcpServers: Object.fromEntries(servers) }, handlers);
  await Promise.all(engine.pool.catalog.sources.map((source) => source.listed()));
  return engine;
}

export function failureOf({ status }: Source): string | undefined {
  return status.state === "failed" ? `${status.cause}. ${status.fix ?? ""}`.trim() : undefined;
}

/** A source keeps only repaired tools, so it is asked once more for them as they are. */
async function listAsSent(source: Source): Promise<SentList> {
  const listed = { source: source.name, tools: [...source.tools], error: failureOf(source) };
  const request = source.request?.bind(source);
  if (!request || listed.tools.length === 0) return listed;
  const pages: unknown[][] = [];
  const signal = AbortSignal.timeout(listTimeoutMs);
  try {
    await listTools(async (params) => {
      const page = await request("tools/list", params, { signal });
      pages.push(listOf(page.tools));
      return page;
    });
  } catch (error) {
    return { ...listed, error: signal.aborted ? `no list within ${listTimeoutMs / 1000} s` : messageOf(error) };
  }
  const selected = new Set(source.tools.map(({ name }) => name));
  const sent = pages.flat().filter(isSentTool);
  return { ...listed, tools: sent.filter(({ name }) => selected.has(name)) };
}

/** Lists the config's sources now, beside any saved lists. */
export async function takeInventory(config: Config, saved: SentList[]): Promise<Inventory> {
  // A saved list has no server, but the definition of `shell` names it as it would name the server.
  const standIns = Object.fromEntries(saved.map(({ source }) => [source, { unusable: "it is a saved list" }]));
  const mcpServers = { ...config.mcpServers, ...standIns };
  const engine = await openFresh({ ...config, mcpServers, audit: undefined }, { onWarning: () => {} });
  try {
    const live = engine.pool.catalog.sources.filter(({ name }) => !Object.hasOwn(standIns, name));
    const lists = [...(await Promise.all(live.map(listAsSent))), ...saved];
    const bySource = groupBy(engine.pool.catalog.tools, ({ source, definition }) => [
      `${source.name}\0${definition.name}`,
    ]);
    return {
      lists,
      commandOf: (source, tool) => bySource.get(`${source}\0${tool}`)?.[0]?.name ?? wordOf(`mcp_${source}_${tool}`),
      definitions: await new ShellSession(engine).definitions(),
    };
  } finally {
    await engine.close();
  }
}
