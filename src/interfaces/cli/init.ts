import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { inPackage } from "../../bash/runtime/package-files.js";
import { userPaths } from "../../tools/sources/paths.js";
import { makeFolderFor } from "../../tools/sources/private-files.js";
import { defaults } from "../config/defaults.js";
import { findConfigFiles, type Imported, importServers } from "../config/discover.js";
import { loadFile } from "../config/load.js";
import { failureOf, openFresh } from "../cost/inventory.js";
import { figure, page } from "../cost/layout.js";
import { ShellSession } from "../library/session.js";
import { sourceFlags } from "./flags.js";

const options = { config: sourceFlags.config, help: sourceFlags.help, "no-start": { type: "boolean" } } as const;

const usage = `Writes a config from those of your MCP clients. It changes no existing file.

Usage: mcpsh init [FILE]... [--config NEW_FILE] [--no-start]

Without FILE it looks for Claude Desktop, Claude Code, Cursor, VS Code, Codex, Gemini CLI and OpenCode.
It starts the servers once to count their tokens, unless --no-start is given.
`;

function writeConfig(target: string, { servers }: Imported): void {
  const templates = inPackage("templates");
  const config = {
    ...JSON.parse(readFileSync(join(templates, "config.json"), "utf8")),
    $schema: pathToFileURL(join(templates, "config.schema.json")).href,
    mcpServers: Object.fromEntries(servers),
  };
  // Entries may hold credentials.
  writeFileSync(target, `${JSON.stringify(config, null, 2)}\n`, { flag: "wx", mode: 0o600 });
}

async function savings({ servers, unreviewed }: Imported): Promise<string[]> {
  const startable = [...servers].filter(([name]) => !unreviewed.includes(name));
  if (startable.length === 0) return [];
  const engine = await openFresh({ ...defaults, mcpServers: Object.fromEntries(startable) }, {});
  try {
    const { sources } = engine.pool.catalog;
    const failures = sources.filter(failureOf).map((source) => `${source.name}: ${failureOf(source)}`);
    const tools = sources.flatMap((source) => source.tools);
    if (tools.length === 0) return failures;
    const { costOf, totalOf } = await import("../cost/measure.js");
    const before = totalOf(tools.map(costOf)).tokens;
    const after = totalOf((await new ShellSession(engine).definitions()).map(costOf)).tokens;
    const verdict = before > after ? `${figure(before - after)} tokens saved on every request` : "no tokens saved yet";
    return [...failures, `Definitions: ${figure(before)} tokens as tools, ${figure(after)} as one shell: ${verdict}.`];
  } finally {
    await engine.close();
  }
}

function reviewNotice({ unreviewed }: Imported): string[] {
  if (unreviewed.length === 0) return [];
  return [
    `Not started, since they come from files in this folder: ${unreviewed.join(", ")}.`,
    "Check their commands in the new config. Then mcpsh audit shows the tokens saved.",
  ];
}

function clientEntries(target: string): string[] {
  // Desktop clients start servers without the shell's PATH.
  const command = process.execPath;
  const args = [realpathSync(process.argv[1] as string), "serve", "--config", target];
  return [
    'Paste this into your client\'s config in place of those servers (VS Code calls the key "servers"):',
    JSON.stringify({ mcpServers: { mcpsh: { command, args } } }, null, 2),
    "For Codex:",
    `[mcp_servers.mcpsh]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
    "Variables that the config names must be set for that entry.",
  ];
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) {
    process.stdout.write(usage);
    return 0;
  }
  const target = resolve(values.config ?? (process.env.MCPSH_CONFIG || userPaths().config));
  if (existsSync(target)) throw new Error(`${target} exists and was left alone. Name a new file with --config.`);
  // A file that was asked for by name must load.
  await Promise.all(positionals.map(loadFile));
  const named = positionals.map((file) => ({ path: resolve(file), trusted: true }));
  const imported = await importServers(named.length > 0 ? named : findConfigFiles());
  await makeFolderFor(target);
  writeConfig(target, imported);
  const count = imported.servers.size;
  const written = `Wrote ${target}. ${count > 0 ? `Sources: ${count}.` : 'No servers were found: add yours under "mcpServers".'}`;
  process.stdout.write(page([imported.notes, [written], clientEntries(target), reviewNotice(imported)]));
  const counted = values["no-start"] ? [] : await savings(imported);
  if (counted.length > 0) process.stdout.write(`\n${page([counted])}`);
  return 0;
}
