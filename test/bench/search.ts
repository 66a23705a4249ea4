// How well and how fast `search` ranks. Usage: search.ts SHARED_FOLDER [--check]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { Budget } from "../../src/bash/runtime/budget.js";
import type { CatalogTool } from "../../src/tools/catalog/names.js";
import { searchTools } from "../../src/tools/discovery/search/index.js";
import { freshQueries } from "./fresh-queries.js";
import { goalQueries } from "./goal-queries.js";
import { inflate, printTable, quantile, readCatalogs, sharedFolder, toolsOf } from "./shared-catalogs.js";

interface Query {
  query: string;
  isRight(tool: CatalogTool): boolean;
}

/** For the share with a right tool in the first five. */
const floors = {
  "Catalogs, shared queries (tuned on)": 0.85,
  "Catalogs, mixed queries (tuned on)": 0.86,
  "Catalogs, short queries (tuned on)": 0.87,
  "Catalogs, mixed queries, held out": 0.82,
  "Catalogs, goals, held-out half": 0.69,
  "ToolE, held-out half": 0.69,
};

const folder = sharedFolder();
const budget = new Budget();
const shared = (path: string): string => join(folder, "search", path);
const rowsOf = <Gold>(path: string | URL): { query: string; gold: Gold[] }[] =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function measure(label: string, tools: CatalogTool[], queries: Query[]): Promise<(string | number)[]> {
  const ranks: number[] = [];
  for (const { query, isRight } of queries)
    ranks.push((await searchTools(tools, query, 10, budget)).findIndex(isRight));
  const within = (hits: number): string =>
    (ranks.filter((rank) => rank >= 0 && rank < hits).length / ranks.length).toFixed(3);
  return [label, queries.length, within(1), within(5), within(10)];
}

/** The weights were tuned on the odd lines only. */
async function byHalves(label: string, tools: CatalogTool[], queries: Query[]): Promise<(string | number)[][]> {
  const half = (parity: number): Query[] => queries.filter((_, at) => at % 2 === parity);
  return [
    await measure(`${label}, tuning half`, tools, half(0)),
    await measure(`${label}, held-out half`, tools, half(1)),
    await measure(`${label}, all`, tools, queries),
  ];
}

const catalogs = readCatalogs(folder).filter(({ name }) => !name.startsWith("py-"));
const tools = catalogs.flatMap(toolsOf);
const catalogQueries = (path: string | URL): Query[] =>
  rowsOf<{ catalog: string; tool: string }>(path).map(({ query, gold }) => ({
    query,
    isRight: ({ source, definition }: CatalogTool) =>
      gold.some(({ catalog, tool }) => catalog === source.name && tool === definition.name),
  }));
const queries = catalogQueries(shared("queries.jsonl"));
// Model-written and model-labelled, in the manner of the shared queries.
const mixedQueries = catalogQueries(new URL("mixed-queries.jsonl", import.meta.url));
const heldOutQueries = catalogQueries(new URL("held-out-queries.jsonl", import.meta.url));
const toole = toolsOf({ name: "toole", tools: JSON.parse(readFileSync(shared("toole/tools.json"), "utf8")) });
const tooleQueries = rowsOf<string>(shared("toole/queries.jsonl")).map(({ query, gold }) => ({
  query,
  isRight: ({ definition }: CatalogTool) => gold.includes(definition.name),
}));
const labelled = (list: [string, RegExp][]): Query[] =>
  list.map(([query, right]) => ({ query, isRight: ({ name }) => right.test(name) }));

const rows = [
  await measure("Catalogs, shared queries (tuned on)", tools, queries),
  await measure("Catalogs, mixed queries (tuned on)", tools, mixedQueries),
  await measure("Catalogs, mixed queries, held out", tools, heldOutQueries),
  await measure("Catalogs, short queries (tuned on)", tools, labelled(freshQueries)),
  ...(await byHalves("Catalogs, goals", tools, labelled(goalQueries))),
  ...(await byHalves("ToolE", toole, tooleQueries)),
];
printTable(["Queries", "Count", "Right tool first", "In the first 5", "In the first 10"], rows);

if (process.argv.includes("--check")) {
  for (const [label, floor] of Object.entries(floors)) {
    const share = Number(rows.find(([name]) => name === label)?.[3]);
    assert.ok(share >= floor, `${label}: ${share} in the first five is below the floor of ${floor}`);
  }
  process.exit(0);
}

const many = inflate(catalogs, 10_000).flatMap(toolsOf);
async function timeSearch(query: string): Promise<number> {
  const start = performance.now();
  await searchTools(many, query, 5, budget);
  return performance.now() - start;
}
const stalls = monitorEventLoopDelay({ resolution: 1 });
stalls.enable();
const indexing = await timeSearch("first");
stalls.disable();
const times: number[] = [];
for (const { query } of [...queries, ...tooleQueries.slice(0, 100)]) times.push(await timeSearch(query));
printTable(
  ["With 10,000 tools", "ms"],
  [
    ["Building the index, once", indexing.toFixed(0)],
    ["Longest stall of the event loop meanwhile", (stalls.max / 1e6).toFixed(0)],
    ["A search, median", quantile(times, 0.5).toFixed(1)],
    ["A search, 95th percentile", quantile(times, 0.95).toFixed(1)],
  ],
);
