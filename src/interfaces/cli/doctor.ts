import { parseArgs } from "node:util";
import { type Examination, examine } from "../../tools/sources/examine.js";
import { chooseConfig } from "../config/choose.js";
import { page, shown, table } from "../cost/layout.js";
import { sourceFlags } from "./flags.js";
import { configFor } from "./open.js";
import { print } from "./this-process.js";

const usage = `Starts each source, shows its state, and renews its cached tool list.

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
  const servers = Object.entries((await configFor(values)).mcpServers ?? {});
  const file = values.demo ? values.config : chooseConfig(values.config);
  if (servers.length === 0) {
    process.stdout.write(
      file ? `${file} has no enabled sources.\n` : "There is no config. Run mcpsh init to make one.\n",
    );
    return 0;
  }
  const results = await Promise.all(servers.map(([name, server]) => examine(name, server)));
  const overview = table("lllrr", [["SOURCE", "STATE", "PROTOCOL", "TOOLS", "START"], ...results.map(row)]);
  process.stdout.write(page([file ? [`Config: ${file}`] : [], overview, ...results.map(findings)]));
  return results.some(({ status }) => status.state === "failed") ? 1 : 0;
}
