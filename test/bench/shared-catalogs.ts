import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CatalogTool } from "../../src/tools/catalog/names.js";
import type { Source, ToolDefinition } from "../../src/tools/protocol/source.js";
import type { FunctionTool } from "../../src/tools/sources/function-source.js";

export interface Catalog {
  name: string;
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

/** The catalog's tools, for code that only reads them. */
export function toolsOf({ name, tools }: Catalog): CatalogTool[] {
  const source = { name, prefixTools: true } as Source;
  return tools.map((definition) => ({ name: `mcp_${name}_${definition.name}`, source, definition }));
}

/** The catalogs' tools as functions under their full names, each answering with its arguments. */
export function functionsOf(catalogs: Catalog[]): FunctionTool[] {
  return catalogs.flatMap(toolsOf).map(({ name, definition }) => ({ ...definition, name, execute: (args) => args }));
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
