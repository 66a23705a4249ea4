import { runBriefly, tooSlow } from "../io/guard.js";
import { serveTasks } from "../io/workers.js";
import { isEngineLimit, NativeSearcher, type Program } from "./engines.js";
import { type Replaced, type Replacement, replaceIn } from "./replacement.js";
import { offsetsOf, type ScanKind, type Searcher } from "./searcher.js";

export type Query =
  | { kind: "test" }
  | { kind: "exec"; from: number }
  | { kind: "matchAll" }
  | { kind: "replace"; replacement: Replacement; limit: number }
  | { kind: ScanKind; terminator: string };

export interface Task {
  /** The `Program` as JSON, which is much quicker to send than a large tree. */
  program: string;
  text: string;
  query: Query;
}

let last: { program: string; searcher: NativeSearcher } | undefined;

function answer(searcher: Searcher, { text, query }: Task): Replaced | number[] {
  switch (query.kind) {
    case "test":
      return searcher.test(text) ? [0] : [];
    case "exec":
    case "matchAll": {
      const spans: number[] = [];
      let match = searcher.exec(text, query.kind === "exec" ? query.from : 0);
      for (; match; match = query.kind === "exec" ? undefined : searcher.after(text, match)) {
        for (const offset of offsetsOf(match)) spans.push(offset);
      }
      return spans;
    }
    case "replace":
      return replaceIn(searcher, text, query.replacement, query.limit);
    default:
      return searcher.scan(query.kind, text, query.terminator);
  }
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

function search(task: Task): Replaced | number[] {
  const native = load(task.program);
  const { linear } = native;
  try {
    if (!linear) return answer(native, task);
    // The native engine gets about as long as the automaton will need.
    const result = runBriefly(() => answer(native, task), Math.ceil(10 + native.size / 50 + task.text.length / 20_000));
    if (result !== tooSlow) return result;
  } catch (error) {
    if (!isEngineLimit(error)) throw error;
    if (!linear) throw new Error("the pattern is too large, or backtracks too deeply on this input");
  }
  return answer(linear, task);
}

serveTasks((task: Task) => {
  const result = search(task);
  return Array.isArray(result) ? Int32Array.from(result) : result;
});
