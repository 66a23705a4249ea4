// Input tokens of whole tasks, as scripted transcripts on the real reference servers. Usage: tasks.ts SHARED_FOLDER
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { singleQuote } from "../../src/bash/text/quote.js";
import { createShell } from "../../src/index.js";
import type { Shell } from "../../src/interfaces/library/types.js";
import { functionsOf, printTable, readCatalogs, sharedFolder, toolsOf } from "./shared-catalogs.js";
import { type Task, taskFiles, tasksIn } from "./task-list.js";
import { definitionText, sum, tokensIn } from "./token-count.js";

/** One reply of the model: its calls, and what came back. */
type Turn = string[];

const catalogs = readCatalogs(sharedFolder());
const realServers = ["filesystem", "memory", "everything"];
const definitions = new Map(
  catalogs.flatMap(toolsOf).map(({ name, definition }) => [name, definitionText({ ...definition, name })]),
);
const searchTool = definitionText({
  name: "tool_search",
  description: "Search for tools by keywords. The five best matches are loaded and can then be called.",
  inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
});
const callText = (name: string, args: unknown): string => JSON.stringify({ name, arguments: args });

/** Every request repeats all that came before it. The last one yields the answer. */
function inputTokens(preamble: number, { prompt }: Task, turns: Turn[]): number {
  let context = preamble + tokensIn(prompt);
  let total = context;
  for (const turn of turns) {
    context += sum(turn.map(tokensIn));
    total += context;
  }
  return total;
}

/** Runs every task on fresh files and servers. */
async function eachTask<Result>(visit: (task: Task, shell: Shell) => Promise<Result>): Promise<Result[]> {
  const root = mkdtempSync(join(tmpdir(), "p"));
  for (const [path, content] of Object.entries(taskFiles)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const server = (name: string): object => ({
    command: process.execPath,
    args: [
      fileURLToPath(import.meta.resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)),
      name === "everything" ? "stdio" : root,
    ],
    env: { MEMORY_FILE_PATH: join(root, "memory.jsonl") },
  });
  const shell = await createShell({
    mcpServers: Object.fromEntries(realServers.map((name) => [name, server(name)])),
    tools: functionsOf(catalogs.filter(({ name }) => !realServers.includes(name))),
  });
  try {
    const results: Result[] = [];
    for (const task of tasksIn(root)) results.push(await visit(task, shell));
    return results;
  } finally {
    await shell.close();
    rmSync(root, { recursive: true });
  }
}

async function succeed(shell: Shell, script: string): Promise<{ stdout: string; text: string }> {
  const result = await shell.run(script);
  assert.equal(result.exitCode, 0, `${script}\n${result.stderr}`);
  return result;
}

/** The hits of the queries that a set-up needs. A query is skipped once the tools it would find are at hand. */
async function discover(task: Task, needed: string[], shell: Shell): Promise<[query: string, hits: string][]> {
  const searches: [string, string][] = [];
  const missing = new Set(needed);
  for (const query of task.queries) {
    const { text } = await succeed(shell, `search ${query}`);
    if (namesIn(text).filter((name) => missing.delete(name)).length > 0) searches.push([query, text]);
  }
  assert.deepEqual([...missing], [], `${task.name}: not found by its queries`);
  return searches;
}

const namesIn = (text: string): string[] => text.match(/\bmcp_[\w-]+/g) ?? [];

const withoutShell = await eachTask(async (task, shell) => {
  const turns: Turn[] = [];
  for (const calls of task.direct) {
    const turn: Turn = [];
    for (const [name, args] of calls) {
      turn.push(
        callText(name, args),
        (await succeed(shell, `${name} --json ${singleQuote(JSON.stringify(args))}`)).stdout,
      );
    }
    turns.push(turn);
  }
  const searches = await discover(
    task,
    task.direct.flat().map(([name]) => name),
    shell,
  );
  const loaded = new Set(searches.flatMap(([, hits]) => namesIn(hits)));
  const discovery = [
    ...searches.map(([query]) => callText("tool_search", { query })),
    ...[...loaded].flatMap((name) => definitions.get(name) ?? []),
  ];
  return {
    all: inputTokens(sum([...definitions.values()].map(tokensIn)), task, turns),
    deferred: inputTokens(tokensIn(searchTool), task, [discovery, ...turns]),
  };
});

const withShell = await eachTask(async (task, shell) => {
  const turnOf = async (command: string): Promise<Turn> => [
    callText("shell", { command }),
    (await succeed(shell, command)).text,
  ];
  const needed = [...new Set(task.scripts.flatMap(namesIn))];
  const searches = await discover(task, needed, shell);
  const discovery = await turnOf(searches.map(([query]) => `search ${query}`).join("; "));
  const reading = await turnOf(needed.map((name) => `${name} --help`).join("; "));
  const turns: Turn[] = [];
  for (const script of task.scripts) turns.push(await turnOf(script));
  assert.match(turns.at(-1)?.[1] ?? "", task.outcome);
  const preamble = sum((await shell.definitions()).map(definitionText).map(tokensIn));
  return {
    name: task.name,
    shell: inputTokens(preamble, task, [discovery, ...turns]),
    careful: inputTokens(preamble, task, [discovery, reading, ...turns]),
  };
});

const counts = withShell.map((row, at) => ({ ...row, ...(withoutShell[at] as (typeof withoutShell)[number]) }));
const totalOf = (key: "all" | "deferred" | "shell" | "careful"): number => sum(counts.map((row) => row[key]));
const total = {
  name: "Total",
  all: totalOf("all"),
  deferred: totalOf("deferred"),
  shell: totalOf("shell"),
  careful: totalOf("careful"),
};
printTable(
  ["Task (scripted)", "All loaded", "Deferred", "Shell", "Shell / deferred", "Same, reading every --help"],
  [...counts, total].map(({ name, all, deferred, shell, careful }) => [
    name,
    ...[all, deferred, shell].map((tokens) => tokens.toLocaleString("en")),
    (shell / deferred).toFixed(2),
    (careful / deferred).toFixed(2),
  ]),
);
