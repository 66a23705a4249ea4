import { existsSync } from "node:fs";
import writeFile from "write-file-atomic";
import { groupBy } from "../../bash/text/grouping.js";
import { ConfigError } from "../config/errors.js";
import { type BudgetCheck, checkBudget, firstBudget } from "./budget.js";
import { type BudgetFile, formatBudget, lowerBudget, readBudget } from "./budget-file.js";
import { type Finding, findingsOf } from "./findings.js";
import type { Inventory } from "./inventory.js";
import { type Cost, costOf, type MeasuredTool, measureTools, type Total, totalOf } from "./measure.js";
import { tokenizerName } from "./tokens.js";

export interface BudgetRequest {
  file: string;
  update: boolean;
  /** Absent when `update` is to write the first budget. */
  current?: BudgetFile;
}

export interface BudgetReport extends BudgetCheck {
  file: string;
  ok: boolean;
  written?: "created" | "lowered";
}

/** What `--json` prints. */
export interface AuditReport {
  version: 1;
  /** Whether every source was listed and the budget, if any, holds. */
  ok: boolean;
  tokenizer: string;
  tools: (Cost & { name: string; source: string })[];
  sources: (Total & { name: string; error?: string })[];
  before: Total;
  after: Total;
  findings: Finding[];
  budget?: BudgetReport;
}

/** Call it before listing, so that a faulty budget file starts no server. */
export async function openBudget(file: string, update: boolean): Promise<BudgetRequest> {
  if (existsSync(file)) return { file, update, current: await readBudget(file) };
  if (update) return { file, update };
  throw new ConfigError(`${file}: no such file. Check the path, or add --update to write a first budget.`);
}

async function save(file: string, text: string): Promise<void> {
  await writeFile(file, text).catch(({ code }: NodeJS.ErrnoException) => {
    throw new ConfigError(`${file}: cannot write it (${code}). The budget was not changed.`);
  });
}

async function applyBudget(tools: MeasuredTool[], request: BudgetRequest, isComplete: boolean): Promise<BudgetReport> {
  const { file, update, current } = request;
  const budget = current ?? firstBudget(tools);
  const { breaches, lowerings } = checkBudget(tools, budget);
  // The tools of a missing source would look as if they had gone.
  if (!isComplete) return { file, ok: false, breaches, lowerings: [] };
  const report = { file, ok: breaches.length === 0, breaches, lowerings };
  if (!update || (current && lowerings.length === 0)) return report;
  await save(file, current ? lowerBudget(current.text, lowerings) : formatBudget(budget));
  return { ...report, written: current ? "lowered" : "created" };
}

/** With `asCommands`, tools go by their commands' names; otherwise by their server's. */
export async function audit(inventory: Inventory, asCommands: boolean, request?: BudgetRequest): Promise<AuditReport> {
  const tools = measureTools(inventory, asCommands);
  const bySource = groupBy(tools, ({ source }) => [source]);
  const sources = inventory.lists
    .map(({ source, error }) => ({ name: source, ...totalOf(bySource.get(source) ?? []), error }))
    .sort((a, b) => b.bytes - a.bytes);
  const isComplete = sources.every(({ error }) => error === undefined);
  const budget = request && (await applyBudget(tools, request, isComplete));
  return {
    version: 1,
    ok: budget?.ok ?? isComplete,
    tokenizer: tokenizerName,
    tools: tools.map(({ name, source, bytes, tokens }) => ({ name, source, bytes, tokens })),
    sources,
    before: totalOf(tools),
    after: totalOf(inventory.definitions.map(costOf)),
    findings: findingsOf(tools),
    budget,
  };
}
