import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { userPaths } from "../../tools/sources/paths.js";
import { revise, saveText } from "../config/edit/file.js";
import { inFile } from "../config/errors.js";
import { page } from "../cost/layout.js";
import { sourceFlags } from "./flags.js";
import { findBatches, namedBatches } from "./init/batches.js";
import { applyRevisions, undoAll } from "./init/journal.js";
import { excludeUnsupported } from "./init/obstacles.js";
import { planInit } from "./init/plan.js";
import * as report from "./init/report.js";
import { type StartResults, survey } from "./init/survey.js";
import { print } from "./this-process.js";

const flag = { type: "boolean" } as const;
const options = { config: sourceFlags.config, help: sourceFlags.help, "no-start": flag, apply: flag, undo: flag };

const usage = `Writes a config from those of your MCP clients, with their rules.

Usage: mcpsh init [FILE]... [--apply] [--config FILE] [--no-start]
       mcpsh init --undo

  --apply      also put mcpsh in the clients' own files, in place of those servers; run it again for new ones
  --undo       put the servers back
  --no-start   do not start the servers once to describe them and count their tokens

Without FILE it looks for Claude Code, Codex, Gemini CLI, OpenCode, Claude Desktop, Cursor, VS Code, Zed, Cline,
Windsurf, Kiro and Copilot CLI. Without --apply it changes no existing file.

Exit code: 1 if a client was skipped for a file that cannot be read.
`;

async function undo(): Promise<number> {
  const paths = await undoAll();
  const lines = [
    ...paths.map((path) => `Restored ${path}`),
    "Restart those clients. The config of mcpsh stays as it is.",
  ];
  return print(page([paths.length > 0 ? lines : ["There is nothing to undo."]]));
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { apply = false } = values;
  if (values.help) return print(usage);
  if (values.undo && (apply || positionals.length > 0)) throw new Error("--undo takes no file, and no --apply.");
  if (values.undo) return undo();
  const target = resolve(values.config ?? (process.env.MCPSH_CONFIG || userPaths().config));
  const isNew = !existsSync(target);
  if (!isNew && !apply) {
    throw new Error(
      `${target} exists and was left alone. Name a new file with --config, or use --apply, which adds to it and also edits your clients' files.`,
    );
  }

  const named = await Promise.all(positionals.map((file) => namedBatches(resolve(file), apply)));
  const { batches, skipped } = named.length > 0 ? { batches: named.flat(), skipped: [] } : await findBatches(apply);
  if (batches.some(({ layer }) => layer.path === target)) {
    throw new Error(`${target} is a client's file. Name a config for mcpsh alone with --config.`);
  }
  const findings: StartResults = new Map(values["no-start"] ? [] : await survey(batches));
  if (apply) excludeUnsupported(batches, findings, target);
  const plan = await inFile(target, () => planInit(target, batches, apply));
  const revisions = await revise(plan.edits);
  await saveText(target, plan.text);
  const changed = await applyRevisions(revisions);

  const taken = batches.filter(({ servers }) => servers.length > 0);
  const blocks = [
    [...report.fileLines(batches, apply), ...skipped],
    isNew || taken.length > 0 ? report.configLines(target, isNew, taken, plan.asks) : [],
    apply ? [...changed, ...report.swappedLines(taken)] : report.pasteLines(plan.launch),
    report.startLines(taken, findings),
  ];
  process.stdout.write(page(blocks));
  const counted =
    findings.size > 0 ? await (await import("./init/savings.js")).savings(taken, findings, plan.configOf) : [];
  if (counted.length > 0) process.stdout.write(`\n${page([counted])}`);
  return skipped.length > 0 ? 1 : 0;
}
