import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CatalogTool } from "../../src/catalog/access.js";
import type { Source, ToolDefinition } from "../../src/catalog/source.js";

export interface Catalog {
  name: string;
  instructions?: string;
  tools: ToolDefinition[];
}

export function sharedFolder(): string {
  const [folder] = process.argv.slice(2);
  if (folder) return folder;
  console.error("Give the folder that holds catalogs/ and search/.");
  process.exit(2);
}

export function readCatalogs(folder: string): Catalog[] {
  return readdirSync(join(folder, "catalogs")).map((file) => ({
    ...JSON.parse(readFileSync(join(folder, "catalogs", file), "utf8")),
    name: file.replace(/\.json$/, ""),
  }));
}

/** A source that lists a catalog and answers every call with its arguments. */
export function sourceOf({ name, instructions, tools }: Catalog): Source {
  return {
    name,
    instructions,
    tools,
    prefixTools: true,
    status: { state: "ready" },
    listed: async () => {},
    call: async (_tool, args) => ({ content: [{ type: "text", text: JSON.stringify(args) }] }),
    onChange: () => () => {},
    close: async () => {},
  };
}

export function toolsOf(catalog: Catalog): CatalogTool[] {
  const source = sourceOf(catalog);
  return catalog.tools.map((definition) => ({ name: `mcp_${catalog.name}_${definition.name}`, source, definition }));
}

/** Renamed copies of the catalogs, with this many tools in all. */
export function inflate(catalogs: Catalog[], size: number): Catalog[] {
  const copies: Catalog[] = [];
  for (let left = size; left > 0; left -= copies.at(-1)?.tools.length ?? 0) {
    const catalog = catalogs[copies.length % catalogs.length] as Catalog;
    copies.push({ ...catalog, name: `${catalog.name}${copies.length}`, tools: catalog.tools.slice(0, left) });
  }
  return copies;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((left, right) => left - right)[Math.floor(share * (values.length - 1))] as number;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}
