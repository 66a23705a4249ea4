import { parseArgs } from "node:util";
import { jsonPage, shown } from "../cost/layout.js";
import { Endpoint, keyVariable } from "../cost/replay/endpoint.js";
import { renderReplay, replayReport, type TaskResult } from "../cost/replay/results.js";
import { readTasks } from "../cost/replay/tasks.js";
import { checkNames, withTrial } from "../cost/replay/trial.js";
import { sourceFlags } from "./flags.js";
import { configFor } from "./open.js";
import { type ReplaySettings, runTask } from "./replay/conversation.js";
import { print } from "./this-process.js";

const options = {
  ...sourceFlags,
  endpoint: { type: "string" },
  model: { type: "string" },
  allow: { type: "string", multiple: true },
  "max-turns": { type: "string", default: "20" },
  timeout: { type: "string", default: "120" },
  json: { type: "boolean" },
} as const;

const usage = `Runs each task twice against an OpenAI-compatible endpoint: with direct tools, and with the shell.

Usage:
  mcpsh replay TASKS --endpoint URL --model NAME [--config FILE | --demo]

TASKS is a JSON file: { "tasks": [{ "prompt": "...", "check": { "contains": "..." } }] }
The API key, if one is needed, is read from ${keyVariable}.

Options:
  --endpoint URL      the API's base, such as http://127.0.0.1:8000/v1
  --model NAME        the model to ask for
  --allow GLOB        let these tools run though they are not read-only; repeatable
  --max-turns N       requests for each run (20)
  --timeout SECONDS   for each request (120)
  --json              print the report as JSON

Exit code: 1 if any run did not pass, 2 if nothing was run.
`;

function wholeNumber(flag: string, text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new Error(`${flag} must be a whole number from 1 to 999999.`);
  return Number(text);
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return print(usage);
  const { endpoint: url, model, allow = [] } = values;
  const [file, ...others] = positionals;
  if (!file || others.length > 0 || !url || !model) {
    throw new Error("replay needs one task file, --endpoint URL and --model NAME. See mcpsh replay --help.");
  }
  const timeoutMs = 1000 * wholeNumber("--timeout", values.timeout);
  const settings: ReplaySettings = {
    endpoint: new Endpoint({ url, model, key: process.env[keyVariable]?.trim(), timeoutMs }),
    config: () => configFor({ ...values, timeout: undefined }),
    allow,
    maxTurns: wholeNumber("--max-turns", values["max-turns"]),
  };
  const tasks = await readTasks(file);
  await withTrial(await settings.config(), "shell", allow, (trial) => checkNames(trial, tasks, allow));

  const results: TaskResult[] = [];
  for (const task of tasks) {
    if (process.stderr.isTTY) process.stderr.write(`[${results.length + 1}/${tasks.length}] ${shown(task.name)}\n`);
    const direct = await runTask(task, "direct", settings);
    results.push({ name: task.name, direct, shell: await runTask(task, "shell", settings) });
  }
  const report = replayReport(model, results);
  process.stdout.write(values.json ? jsonPage(report) : renderReplay(report));
  return report.ok ? 0 : 1;
}
