import type { JsonObject } from "../../bash/text/json.js";
import { clip } from "../../bash/text/prose.js";
import type { CallOutcome, Decision, RecordedCall } from "./control.js";

/** Past this, the record keeps only the start of each long argument. */
const maxKeptChars = 8 * 1024 * 1024;
const clippedChars = 200;
/** A loop of calls with bad flags meets no other ceiling. */
const maxUnsent = 2000;

/** One attempt to call a tool. The gate fills it in as the call goes. */
export interface CallEntry {
  readonly tool: string;
  /** Absent if the attempt ended before it had arguments. */
  arguments: JsonObject | undefined;
  decision: Decision;
  outcome: CallOutcome;
  /** The tool ran, and the hook after it failed. */
  isWithheld?: boolean;
  /** Why a script's call failed, and whether that went where the reader sees it. */
  failure?: { message: string; isShown: boolean };
}

/** The tool calls of one run, in the order begun. */
export class CallRecord {
  readonly entries: CallEntry[] = [];
  /** What counts against `maxCallsPerRun`. */
  attempts = 0;
  inFlight = 0;
  /** The longest that a call of each tool has taken. */
  readonly slowestMs = new Map<string, number>();
  private id: string | undefined;
  private keptChars = 0;
  private unsent = 0;

  /** Ties a run's audit events together. */
  get runId(): string {
    this.id ??= crypto.randomUUID();
    return this.id;
  }

  begin(tool: string, args: JsonObject | undefined): CallEntry {
    const entry: CallEntry = { tool, arguments: args && this.kept(args), decision: "allowed", outcome: "not_run" };
    if (args || ++this.unsent <= maxUnsent) this.entries.push(entry);
    return entry;
  }

  private kept(args: JsonObject): JsonObject {
    if (this.keptChars <= maxKeptChars) {
      for (const key in args) this.keptChars += textOf(args[key]).length;
      return args;
    }
    // A slice would keep the whole of its string alive.
    const shorten = (value: unknown): unknown =>
      textOf(value).length > clippedChars ? Buffer.from(clip(textOf(value), clippedChars)).toString() : value;
    return Object.fromEntries(Object.entries(args).map(([key, value]) => [key, shorten(value)]));
  }
}

export function recordedCalls(entries: readonly CallEntry[]): RecordedCall[] {
  return entries.map(({ tool, arguments: args = {}, outcome }) => ({ tool, arguments: args, outcome }));
}

function textOf(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
