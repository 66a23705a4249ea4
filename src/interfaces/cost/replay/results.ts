import { count } from "../../../bash/text/prose.js";
import { figure, page, shown, table } from "../layout.js";
import { type Mode, modes } from "./trial.js";

export interface Usage {
  /** Requests that the endpoint answered. */
  turns: number;
  /** As the provider counted them, over all turns. `null` if any turn lacks the count. */
  inputTokens: number | null;
  cachedTokens: number | null;
  outputTokens: number | null;
  latencyMs: number;
}

export interface TrialResult extends Usage {
  finished: boolean;
  passed: boolean;
  answer: string | null;
  /** Why it did not finish, or did not pass. */
  faults: string[];
  refused: string[];
}

export type TaskResult = { name: string } & Record<Mode, TrialResult>;

/** What `--json` prints. */
export interface ReplayReport {
  version: 1;
  /** Whether every run passed. */
  ok: boolean;
  model: string;
  tasks: TaskResult[];
  totals: Record<Mode, Usage & { finished: number; passed: number }>;
}

/** A count that was never given must not read as zero. */
export function sumKnown(counts: readonly (number | null | undefined)[]): number | null {
  return counts.every((amount) => typeof amount === "number") ? counts.reduce((sum, amount) => sum + amount, 0) : null;
}

function totalOf(runs: readonly TrialResult[]): ReplayReport["totals"][Mode] {
  const sum = (key: keyof Usage): number | null => sumKnown(runs.map((run) => run[key]));
  return {
    finished: runs.filter((run) => run.finished).length,
    passed: runs.filter((run) => run.passed).length,
    turns: sum("turns") as number,
    inputTokens: sum("inputTokens"),
    cachedTokens: sum("cachedTokens"),
    outputTokens: sum("outputTokens"),
    latencyMs: sum("latencyMs") as number,
  };
}

export function replayReport(model: string, tasks: TaskResult[]): ReplayReport {
  const totals = { direct: totalOf(tasks.map((task) => task.direct)), shell: totalOf(tasks.map((task) => task.shell)) };
  return { version: 1, ok: modes.every((mode) => totals[mode].passed === tasks.length), model, tasks, totals };
}

function usageCells({ inputTokens, cachedTokens, outputTokens, turns, latencyMs }: Usage): string[] {
  const counts = [inputTokens, cachedTokens, outputTokens, turns].map((amount) =>
    amount === null ? "-" : figure(amount),
  );
  return [...counts, `${(latencyMs / 1000).toFixed(2)} s`];
}

function remarks(task: TaskResult, mode: Mode): string[] {
  const { faults, refused } = task[mode];
  const refusals = refused.map((name) => `${name} was refused, as it is not read-only. --allow ${name} lets it run.`);
  return [...faults, ...refusals].map((remark) => `${shown(task.name)} (${mode}): ${shown(remark, 400)}`);
}

export function renderReplay({ model, tasks, totals }: ReplayReport): string {
  const word = (isSo: boolean): string => (isSo ? "yes" : "no");
  const runRows = tasks.flatMap((task) =>
    modes.map((mode) => {
      const run = task[mode];
      return [shown(task.name, 40), mode, word(run.finished), word(run.passed), ...usageCells(run)];
    }),
  );
  const totalRows = modes.map((mode) => {
    const total = totals[mode];
    return [
      "total",
      mode,
      `${total.finished}/${tasks.length}`,
      `${total.passed}/${tasks.length}`,
      ...usageCells(total),
    ];
  });
  const heading = ["task", "tools", "finished", "passed", "input", "cached", "output", "turns", "latency"];
  return page([
    table("llllrrrrr", [heading, ...runRows, [], ...totalRows]),
    tasks.flatMap((task) => modes.flatMap((mode) => remarks(task, mode))),
    [
      `${count(tasks.length, "task")}, run once each way with ${shown(model)}. Tokens are the provider's; - is not reported.`,
    ],
  ]);
}
