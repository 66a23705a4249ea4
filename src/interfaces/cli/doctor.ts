import { parseArgs } from "node:util";
import { type Examination, examinationOf } from "../../tools/sources/examine.js";
import type { McpSource } from "../../tools/sources/mcp-source.js";
import { page, shown, table } from "../cost/layout.js";
import { Engine } from "../library/engine.js";
import { sourceFlags } from "./flags.js";
import { configFileOf, configFor } from "./open.js";
import { print } from "./this-process.js";

const usage = `Starts each source, shows its state, and renews its cached tool list.
It also names the rules that match no tool.

Usage: mcpsh doctor [--config FILE | --demo]

Exit code: 1 if a source fails.
`;

const logLines = 10;

function row({ name, status, protocol = "-", tools, startMs }: Examination): string[] {
  if (status.state === "failed") return [shown(name), "failed", "-", "-", "-"];
  return [shown(name), status.state, protocol, String(tools), `${startMs} ms`];
}

function remarks({ name, skipped }: Examination): string[] {
  return skipped > 0 ? [`${name}: left out ${skipped} of its tools for a missing or repeated name.`] : [];
}

function findings(examination: Examination): string[] {
  const { name, status, log } = examination;
  if (status.state !== "failed") return remarks(examination);
  const tail = log === "" ? [] : log.split("\n").slice(-logLines);
  const pointsHere = status.fix?.includes("mcpsh doctor");
  const fix = pointsHere ? "Run its command in a terminal, and correct what it reports." : status.fix;
  return [
    `${name}: ${status.cause}`,
    ...tail.map((line) => `  | ${shown(line, 200)}`),
    `  Fix: ${fix ?? "Correct its entry in the config."}`,
  ];
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: sourceFlags });
  if (values.help) return print(usage);
  const config = await configFor(values);
  const file = configFileOf(values);
  if (Object.keys(config.mcpServers).length === 0)
    return print(file ? `${file} has no enabled sources.\n` : "There is no config. Run mcpsh init to make one.\n");
  const warnings: string[] = [];
  const onWarning = (message: string): void => void warnings.push(shown(message, 400));
  const engine = await Engine.open({ ...config, audit: undefined, store: undefined }, { onWarning }, { fresh: true });
  const sources = engine.pool.catalog.sources as McpSource[];
  const results = await Promise.all(sources.map(examinationOf)).finally(() => engine.close());
  const overview = table("lllrr", [["SOURCE", "STATE", "PROTOCOL", "TOOLS", "START"], ...results.map(row)]);
  process.stdout.write(page([file ? [`Config: ${file}`] : [], overview, ...results.map(findings), warnings]));
  return results.some(({ status }) => status.state === "failed") ? 1 : 0;
}
