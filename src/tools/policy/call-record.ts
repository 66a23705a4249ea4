import { shortList } from "../../bash/text/prose.js";
import { charBoundary } from "../../bash/text/text.js";
import type { Decision, Outcome } from "./control.js";

const maxArgumentChars = 80;

/** One attempt to call a tool. The gate fills it in as the call goes. */
export interface CallEntry {
  readonly tool: string;
  /** Absent for an attempt on a hidden tool, which ends before it has arguments. */
  readonly arguments: Record<string, unknown> | undefined;
  decision: Decision;
  outcome: Outcome;
}

/** The tool calls of one run, in the order begun. */
export class CallRecord {
  readonly entries: CallEntry[] = [];
  /** What counts against `maxCallsPerRun`. */
  attempts = 0;
  private id: string | undefined;

  /** Ties a run's audit events together. */
  get runId(): string {
    this.id ??= crypto.randomUUID();
    return this.id;
  }

  begin(tool: string, args: CallEntry["arguments"]): CallEntry {
    const entry: CallEntry = { tool, arguments: args, decision: "allowed", outcome: "not_run" };
    this.entries.push(entry);
    return entry;
  }

  /** Which calls finished and which may have run. Empty if none was sent. */
  summary(): string {
    const counts = new Map<string, number>();
    const unknown: string[] = [];
    for (const { tool, arguments: args, outcome } of this.entries) {
      const label = outcome === "error" ? `${tool} (error)` : tool;
      if (outcome === "unknown") unknown.push(`${tool} ${clipped(JSON.stringify(args))}`);
      else if (outcome !== "not_run") counts.set(label, (counts.get(label) ?? 0) + 1);
    }
    if (counts.size + unknown.length === 0) return "";
    const finished = [...counts].map(([label, count]) => (count > 1 ? `${label} x${count}` : label));
    const sentences = [`Tool calls finished: ${finished.length > 0 ? shortList(finished) : "none"}.`];
    if (unknown.length > 0) sentences.push(`Outcome unknown, so check before repeating: ${shortList(unknown)}.`);
    return sentences.join(" ");
  }
}

function clipped(text: string): string {
  return text.length > maxArgumentChars ? `${text.slice(0, charBoundary(text, maxArgumentChars))}…` : text;
}
