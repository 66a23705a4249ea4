import { runBriefly, tooSlow } from "../io/guard.js";
import { serveTasks } from "../io/workers.js";
import { isEngineLimit, NativeSearcher, type Program } from "./engines.js";
import { offsetsOf, type Searcher } from "./searcher.js";

export type Query =
  | { kind: "test" }
  | { kind: "exec"; from: number }
  | { kind: "matchAll" }
  | { kind: "matchingLines" | "matchingParts"; terminator: string };

export interface Task {
  /** The `Program` as JSON, which is much quicker to send than a large tree. */
  program: string;
  text: string;
  query: Query;
}

let last: { program: string; searcher: NativeSearcher } | undefined;

function answer(searcher: Searcher, { text, query }: Task): number[] {
  if (query.kind === "test") return searcher.test(text) ? [0] : [];
  if (query.kind === "exec") {
    const match = searcher.exec(text, query.from);
    return match ? offsetsOf(match) : [];
  }
  if (query.kind !== "matchAll") return searcher[query.kind](text, query.terminator);
  const spans: number[] = [];
  searcher.forEach(text, (match) => spans.push(...offsetsOf(match)));
  return spans;
}

function load(program: string): NativeSearcher {
  if (last?.program === program) return last.searcher;
  const parsed: Program = JSON.parse(program, (key, value) => {
    if (key === "mask") return BigInt(value);
    return value ?? Number.POSITIVE_INFINITY;
  });
  last = { program, searcher: new NativeSearcher({ ...parsed, offsets: parsed.groupCount > 0 }) };
  return last.searcher;
}

function search(task: Task): number[] {
  const native = load(task.program);
  const { linear } = native;
  try {
    if (!linear) return answer(native, task);
    // The native engine gets about as long as the automaton will need.
    const spans = runBriefly(() => answer(native, task), Math.ceil(10 + native.size / 50 + task.text.length / 20_000));
    if (spans !== tooSlow) return spans;
  } catch (error) {
    if (!isEngineLimit(error)) throw error;
    if (!linear) throw new Error("the pattern is too large, or backtracks too deeply on this input");
  }
  return answer(linear, task);
}

serveTasks<Task, Int32Array>((task) => Int32Array.from(search(task)));
