import { parseArgs } from "node:util";
import { defaults } from "../config/defaults.js";
import { takeInventory } from "../cost/inventory.js";
import { jsonPage } from "../cost/layout.js";
import { readOperands } from "../cost/operands.js";
import { renderAudit } from "../cost/render.js";
import { audit, openBudget } from "../cost/report.js";
import { sourceFlags, splitAtDashes } from "./flags.js";
import { configFor } from "./open.js";
import { print } from "./this-process.js";

const options = {
  ...sourceFlags,
  budget: { type: "string" },
  update: { type: "boolean", default: false },
  json: { type: "boolean" },
  all: { type: "boolean", default: false },
} as const;

const usage = `Measures what tool definitions cost a model, before and after the shell.

Usage:
  mcpsh audit [--config FILE | --demo]   the sources of a config
  mcpsh audit URL                        a remote server
  mcpsh audit -- COMMAND [ARG]...        a local server
  mcpsh audit FILE...                    saved answers to tools/list

Options:
  --budget FILE   check the sizes against { totalBytes, perToolBytes, oversized }
  --update        write a first budget, or lower this one; it never raises a number
  --all           show every tool and finding
  --json          print the whole report as JSON

Exit code: 1 if the budget is exceeded or a source fails, 2 for a bad flag or file.
`;

export async function run(args: string[]): Promise<number> {
  const [own, command] = splitAtDashes(args);
  const { values, positionals } = parseArgs({ args: own, options, allowPositionals: true });
  if (values.help) return print(usage);
  const named = positionals.length + (command ? 1 : 0);
  if (command && !command[0]) throw new Error("give the server's command after --.");
  if (named > 0 && (values.config !== undefined || values.demo)) {
    throw new Error("give either a config, or a URL, command or file. See mcpsh audit --help.");
  }
  if (values.update && values.budget === undefined) throw new Error("--update needs --budget FILE.");

  const budget = values.budget === undefined ? undefined : await openBudget(values.budget, values.update);
  const { mcpServers, saved } = await readOperands(positionals, command ?? []);
  const config = named > 0 ? { ...defaults, mcpServers } : await configFor(values);
  if (saved.length + Object.keys(config.mcpServers).length === 0) {
    throw new Error("there are no sources to audit. Give a config, URL, command or file, or try: mcpsh audit --demo");
  }
  const report = await audit(await takeInventory(config, saved), named !== 1, budget);
  process.stdout.write(values.json ? jsonPage(report) : renderAudit(report, values.all));
  return report.ok ? 0 : 1;
}
