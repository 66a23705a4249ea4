import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { inPackage } from "../../bash/runtime/package-files.js";
import { userPaths } from "../../tools/sources/paths.js";
import { isToml, parseDocument, readDocument } from "../config/document.js";
import { editText } from "../config/edit/edit.js";
import { revise, saveText, storedText } from "../config/edit/file.js";
import { inFile } from "../config/errors.js";
import { parseOwn } from "../config/load.js";
import { forAnyClient, forClient } from "../config/sections.js";
import { page } from "../cost/layout.js";
import { sourceFlags } from "./flags.js";
import { type Batch, findBatches, leave, leaveDirect, namedBatches } from "./init/batches.js";
import { configChanges } from "./init/config-changes.js";
import { applyRevisions, undoAll } from "./init/journal.js";
import * as report from "./init/report.js";
import { type Findings, leaveSignedOut, survey } from "./init/survey.js";
import { admission, launchOf, servesAnother, swapEdits, wasSwapped } from "./init/swap.js";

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

async function newConfig(target: string): Promise<string> {
  const templates = inPackage("templates");
  const settings = {
    ...JSON.parse(readFileSync(join(templates, "config.json"), "utf8")),
    $schema: pathToFileURL(join(templates, "config.schema.json")).href,
  };
  const changes = Object.entries(settings).map(([name, value]) => ({ key: [name], value }));
  return isToml(target) ? (await editText(target, "", changes)).text : `${JSON.stringify(settings, null, 2)}\n`;
}

/** The text of the config with the batches in it, and the config as each client will get it. */
async function planConfig(target: string, batches: Batch[], isSwapping: boolean) {
  const before = storedText(target) ?? (await newConfig(target));
  const document = existsSync(target) ? await readDocument(target) : await parseDocument(target, before);
  const [old, oldSections] = parseOwn(document, target);
  const admitted = (batch: Batch): ReturnType<typeof admission> =>
    admission(batch, batches, Boolean(forClient(old, oldSections, batch.section).policy.allow?.length));
  const asksOf = (batch: Batch): string[] => (isSwapping ? admitted(batch).asks : (batch.setup.permissions.asks ?? []));
  const { text } = await editText(target, before, configChanges(document, batches, isSwapping, asksOf));
  const written = await parseDocument(target, text.replace(/^\uFEFF/, ""));
  const [config, sections] = parseOwn(written, target);
  const configOf = (section: string) =>
    isSwapping ? forClient(config, sections, section) : forAnyClient(config, sections);
  const launchFor = (section: string) =>
    launchOf(
      target,
      [...Object.values(configOf(section).mcpServers), { ...written, mcpServers: undefined, clients: undefined }],
      isSwapping ? section : undefined,
    );
  return { text, configOf, launchFor, admitted, asks: batches.flatMap(asksOf) };
}

async function undo(): Promise<number> {
  const paths = await undoAll();
  const lines = [
    ...paths.map((path) => `Restored ${path}`),
    "Restart those clients. The config of mcpsh stays as it is.",
  ];
  process.stdout.write(page([paths.length > 0 ? lines : ["There is nothing to undo."]]));
  return 0;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { apply = false } = values;
  if (values.help) {
    process.stdout.write(usage);
    return 0;
  }
  if (values.undo && (apply || positionals.length > 0)) throw new Error("--undo takes no file, and no --apply.");
  if (values.undo) return undo();
  const target = resolve(values.config ?? (process.env.MCPSH_CONFIG || userPaths().config));
  const isNew = !existsSync(target);
  if (!isNew && !apply) {
    throw new Error(`${target} exists and was left alone. Add to it with --apply, or name a new file with --config.`);
  }

  const named = await Promise.all(positionals.map((file) => namedBatches(resolve(file), apply)));
  const { batches, skipped } = named.length > 0 ? { batches: named.flat(), skipped: [] } : await findBatches(apply);
  if (batches.some(({ layer }) => layer.path === target)) {
    throw new Error(`${target} is a client's file. Name a config for mcpsh alone with --config.`);
  }
  const findings: Findings = new Map(values["no-start"] ? [] : await survey(batches));
  if (apply) {
    for (const batch of batches)
      leave(batch, () => servesAnother(batch, target) && "the entry mcpsh there is for something else");
    leaveSignedOut(batches, findings);
    leaveDirect(batches);
  }
  const taken = batches.filter(({ servers }) => servers.length > 0);
  const plan = await inFile(target, () => planConfig(target, taken, apply));
  const print = (...blocks: string[][]): void => void process.stdout.write(page(blocks));
  const opening = [[...report.fileLines(batches, apply), ...skipped]];
  if (isNew || taken.length > 0) {
    opening.push([
      report.configLine(target, isNew, taken),
      ...(isNew ? report.settingsLines() : []),
      ...report.approvalLines(plan.asks),
    ]);
  }

  // An entry of an earlier run may need the variables of a new server.
  const current = batches.filter((batch) => taken.includes(batch) || wasSwapped(batch, target));
  const edits = [
    ...current.flatMap((batch) => swapEdits(batch, plan.launchFor(batch.section))),
    ...taken.flatMap((batch) => plan.admitted(batch).edits),
  ];
  const revisions = apply ? await revise(edits) : [];
  await saveText(target, plan.text);
  const closing = apply
    ? [...(await applyRevisions(revisions)), ...report.swappedLines(taken)]
    : report.pasteLines(plan.launchFor(""));
  const counted =
    findings.size > 0 ? await (await import("./init/savings.js")).savings(taken, findings, plan.configOf) : [];
  print(...opening, closing, report.startLines(taken, findings), counted);
  return skipped.length > 0 ? 1 : 0;
}
