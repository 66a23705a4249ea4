// What the reader is told of a run's tool calls, when the output alone could mislead.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../bash/text/grouping.js";
import { isObject } from "../../bash/text/json.js";
import { clip, escapeUnseen, shortList } from "../../bash/text/prose.js";
import type { CallEntry } from "./call-record.js";

const maxNamed = 5;
const maxValueChars = 40;
const maxArgumentChars = 80;
const maxCauseChars = 60;
/** Each is compared with every success of its tool. */
const maxCompared = 50;

/** Whether a call has an unknown outcome, or failed where the reader cannot see that it did, or which it was. */
export function needsAccount(entries: readonly CallEntry[], isOutputCut: boolean): boolean {
  const failed = entries.filter(({ failure }) => failure);
  if (entries.some(({ outcome, isWithheld }) => outcome === "unknown" || isWithheld)) return true;
  if (failed.some(({ failure }) => isOutputCut || !failure?.isShown)) return true;
  const namer = new CallNamer(entries);
  return failed.some((entry) => !namer.isToldApartBy(entry, entry.failure?.message ?? ""));
}

/** Counts, then the calls that did not succeed, within `maxChars` if it can be. `recordPath` holds all of them. */
export function accountOf(entries: readonly CallEntry[], maxChars: number, recordPath: string | undefined): string {
  const namer = new CallNamer(entries);
  const having = (outcome: CallEntry["outcome"]): CallEntry[] =>
    entries.filter(
      (entry) => entry.outcome === outcome && !entry.isWithheld && (outcome === "unknown" || entry.failure),
    );
  const retried = retriedOf(entries);
  const finished = entries.filter(({ outcome }) => outcome === "ok" || outcome === "error");
  const labels = counted(finished.map(({ tool, outcome }) => (outcome === "ok" ? tool : `${tool} (error)`)));
  const groups: [string, CallEntry[]][] = [
    ["Failed", having("error").filter((entry) => !retried.has(entry))],
    ["Failed, then succeeded when repeated", [...retried]],
    ["Ran, with the result withheld, so do not repeat", entries.filter(({ isWithheld }) => isWithheld)],
    ["Not called", having("not_run")],
    ["Outcome unknown, so check before repeating", having("unknown")],
  ];
  const wording = (named: number): string => {
    const lines = groups.flatMap(([title, calls]) => {
      if (calls.length === 0) return [];
      const count = calls.length > 1 ? ` (${calls.length})` : "";
      return `${title}${count}${named > 0 ? `: ${listed(calls, named, namer)}` : ""}.`;
    });
    const where = recordPath
      ? [`${entries.length > 1 ? `All ${entries.length} calls are` : "The call is"} in ${recordPath}`]
      : [];
    return [`Tool calls finished: ${shortList(labels, Math.max(1, named)) || "none"}.`, ...lines, ...where].join("\n");
  };
  for (let named = maxNamed; named > 0; named--) if (wording(named).length <= maxChars) return wording(named);
  return wording(0);
}

/** The full record, a call on each line. */
export function recordText(entries: readonly CallEntry[]): string {
  const lineOf = ({ tool, arguments: args, outcome, failure }: CallEntry): string =>
    `${JSON.stringify({ tool, arguments: args, outcome, error: failure?.message })}\n`;
  return entries.map(lineOf).join("");
}

/** One call by itself, for a message about it. */
export function describeCall(entry: CallEntry): string {
  const cause = entry.failure ? ` (${clip(entry.failure.message, maxCauseChars)})` : "";
  return new CallNamer([entry]).nameOf(entry) + cause;
}

/** The failed calls after which the same call succeeded. */
function retriedOf(entries: readonly CallEntry[]): Set<CallEntry> {
  const successes = groupBy(
    entries.filter(({ outcome }) => outcome === "ok"),
    ({ tool }) => [tool],
  );
  const order = new Map(entries.map((entry, at) => [entry, at]));
  const repeats = (later: CallEntry, failed: CallEntry): boolean =>
    (order.get(later) as number) > (order.get(failed) as number) &&
    isDeepStrictEqual(later.arguments, failed.arguments);
  const failed = entries.filter(({ outcome, failure, isWithheld }) => outcome === "error" && failure && !isWithheld);
  return new Set(
    failed.slice(0, maxCompared).filter((entry) => successes.get(entry.tool)?.some((later) => repeats(later, entry))),
  );
}

/** Calls that failed for one cause share it. */
function listed(calls: readonly CallEntry[], named: number, namer: CallNamer): string {
  const causeOf = ({ outcome, failure, isWithheld }: CallEntry): string =>
    outcome === "unknown" || isWithheld || !failure ? "" : ` (${clip(failure.message, maxCauseChars)})`;
  const shown = named > 0 && calls.length === named + 1 ? calls : calls.slice(0, named);
  const parts = [...groupBy(shown, (call) => [causeOf(call)])].map(
    ([cause, same]) => counted(same.map((call) => namer.nameOf(call))).join(", ") + cause,
  );
  return parts.join(", ") + (calls.length > shown.length ? ` and ${calls.length - shown.length} more` : "");
}

function counted(labels: readonly string[]): string[] {
  return [...groupBy(labels, (label) => [label])].map(([label, { length }]) =>
    length > 1 ? `${label} x${length}` : label,
  );
}

type Leaves = Map<string, unknown>;

/** Names a call by the arguments in which it differs from the other calls of its tool. */
class CallNamer {
  private readonly byTool: Map<string, CallEntry[]>;
  private readonly varying = new Map<string, Map<string, number>>();

  constructor(entries: readonly CallEntry[]) {
    this.byTool = groupBy(
      entries.filter((entry) => entry.arguments),
      ({ tool }) => [tool],
    );
  }

  nameOf(entry: CallEntry): string {
    if (!entry.arguments) return entry.tool;
    const telling = this.tellingValues(entry);
    const fields = (telling.length > 0 ? telling : [...leavesOf(entry)]).map(
      ([path, value]) =>
        `${JSON.stringify(path)}:${JSON.stringify(typeof value === "string" ? clip(value, maxValueChars) : value)}`,
    );
    // Ids are short, and a long value says little once it is clipped.
    if (fields.join().length > maxArgumentChars) fields.sort((left, right) => left.length - right.length);
    return `${entry.tool} ${escapeUnseen(clip(`{${fields.join(",")}}`, maxArgumentChars))}`;
  }

  isToldApartBy(entry: CallEntry, message: string): boolean {
    const telling = this.tellingValues(entry);
    const words = new Set(message.split(/[^\p{L}\p{N}_./@-]+|\.(?=\s|$)/u));
    return telling.length === 0 || telling.some(([, value]) => words.has(String(value)));
  }

  private tellingValues(entry: CallEntry): [string, unknown][] {
    const varying = this.varyingOf(entry.tool);
    return [...leavesOf(entry)].flatMap(([path, value]): [string, unknown][] => {
      const shared = varying.get(path);
      if (shared === undefined) return [];
      const start = Math.max(0, shared - maxValueChars / 2);
      const isLong = typeof value === "string" && value.length > maxValueChars && start > 0;
      return [[path, isLong ? `…${value.slice(start)}` : value]];
    });
  }

  /** The fields that are not the same in every call, each with the length of the start that its values share. */
  private varyingOf(tool: string): Map<string, number> {
    let varying = this.varying.get(tool);
    if (varying) return varying;
    varying = new Map();
    const [first = new Map(), ...others] = (this.byTool.get(tool) ?? []).map(leavesOf);
    for (const other of others) {
      for (const path of new Set([...first.keys(), ...other.keys()])) {
        const [left, right] = [first.get(path), other.get(path)];
        if (left !== right)
          varying.set(path, Math.min(varying.get(path) ?? 10_000, sharedStart(String(left), String(right))));
      }
    }
    this.varying.set(tool, varying);
    return varying;
  }
}

const maxLeaves = 50;

/** The first plain values among a call's arguments, by dotted path. */
function leavesOf(entry: CallEntry): Leaves {
  const leaves: Leaves = new Map();
  const queue = Object.entries(entry.arguments ?? {});
  for (const [path, value] of queue) {
    // A `longInteger`.
    if (value instanceof String) leaves.set(path, String(value));
    else if (!isObject(value) && !Array.isArray(value)) leaves.set(path, value);
    else
      for (const [key, inner] of Object.entries(value).slice(0, Math.max(0, maxLeaves - queue.length)))
        queue.push([`${path}.${key}`, inner]);
  }
  return leaves;
}

function sharedStart(left: string, right: string): number {
  let length = 0;
  while (length < 10_000 && length < left.length && left[length] === right[length]) length++;
  return length;
}
