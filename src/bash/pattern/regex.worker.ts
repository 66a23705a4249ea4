import { runBriefly, tooSlow } from "../runtime/guard.js";
import { serveTasks } from "../runtime/workers.js";
import { isEngineLimit, NativeSearcher } from "./engines.js";
import { programOf, type Recipe } from "./recipe.js";
import type { Replaced, Replacement } from "./replacement.js";
import { offsetsOf, type ScanKind, type Searcher } from "./searcher.js";

export type Query =
  | { kind: "test" }
  | { kind: "exec"; from: number }
  | { kind: "matchAll" }
  | { kind: "replace"; replacement: Replacement; limit: number }
  | { kind: ScanKind; terminator: string };

export interface Task {
  recipe: Recipe;
  text: string;
  query: Query;
}

/** A search that takes at most this many steps for each character is left to the native engine. */
const linearSteps = 10_000;

let last: { key: string; searcher: NativeSearcher } | undefined;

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
      return searcher.replace(text, query.replacement, query.limit);
    default:
      return searcher.scan(query.kind, text, query.terminator);
  }
}

function load(recipe: Recipe): NativeSearcher {
  const key = JSON.stringify(recipe);
  if (last?.key !== key) {
    const program = programOf(recipe);
    last = { key, searcher: new NativeSearcher({ ...program, offsets: program.groupCount > 0 }) };
  }
  return last.searcher;
}

function search(task: Task): Replaced | number[] {
  const native = load(task.recipe);
  const { length } = task.text;
  try {
    if (native.bound(length) <= length * linearSteps || !native.linear) return answer(native, task);
    // The native engine gets about as long as the automaton would need.
    const result = runBriefly(
      () => answer(native, task),
      Math.ceil(10 + (native.weight * length) / 100_000 + length / 5000),
    );
    if (result !== tooSlow) return result;
  } catch (error) {
    if (!isEngineLimit(error)) throw error;
  }
  if (!native.linear) throw new Error("the pattern is too large, or backtracks too deeply on this input");
  return answer(native.linear, task);
}

serveTasks((task: Task) => {
  const result = search(task);
  return Array.isArray(result) ? Int32Array.from(result) : result;
});
