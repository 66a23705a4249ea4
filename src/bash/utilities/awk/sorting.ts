import type { Budget } from "../../runtime/budget.js";
import type { Task } from "../../runtime/task.js";
import { preview } from "../../text/text.js";
import { defaultOrder } from "./key-order.js";
import type { Runtime } from "./runtime.js";
import { AwkArray, type AwkKey, type AwkValue, compareNumbers, fatal, sizeOf, toNumber } from "./values.js";

interface Entry {
  key: AwkKey;
  value: AwkValue;
}

/** A function of the program compares as a task. */
type Comparison = (left: Entry, right: Entry) => number | Task<AwkValue>;
type Criterion = (runtime: Runtime, left: Entry, right: Entry) => number;

const isNumeric = (value: AwkValue): boolean => typeof value !== "string";
const byKey: Criterion = (runtime, left, right) => runtime.compareText(String(left.key), String(right.key));
const byText: Criterion = (runtime, left, right) =>
  runtime.compareText(runtime.text(left.value), runtime.text(right.value));
const byNumber: Criterion = (runtime, left, right) =>
  compareNumbers(toNumber(left.value), toNumber(right.value)) || byText(runtime, left, right);

const criteria: Record<string, Criterion> = {
  ind_str: byKey,
  ind_num: (_, left, right) => compareNumbers(toNumber(left.key), toNumber(right.key)),
  val_str: scalarsFirst(byText),
  val_num: scalarsFirst(byNumber),
  val_type: scalarsFirst(
    (runtime, left, right) =>
      Number(isNumeric(right.value)) - Number(isNumeric(left.value)) || runtime.compare(left.value, right.value),
  ),
};

function scalarsFirst(criterion: Criterion): Criterion {
  return (runtime, left, right) => {
    const leftIsArray = left.value instanceof AwkArray;
    const rightIsArray = right.value instanceof AwkArray;
    return leftIsArray || rightIsArray ? Number(leftIsArray) - Number(rightIsArray) : criterion(runtime, left, right);
  };
}

/** The keys for `for (key in array)`. */
export function* loopKeys(runtime: Runtime, array: AwkArray): Task<AwkKey[]> {
  const order = runtime.text(runtime.builtinArray("PROCINFO").find("sorted_in")?.value);
  if (order === "" || order === "@unsorted") return yield* defaultOrder(array, runtime.budget);
  return (yield* sortedEntries(runtime, array, order)).map(({ key }) => key);
}

/** `asort` and `asorti`: numbers the values or the keys from 1. */
export function* sortInto(
  runtime: Runtime,
  part: "value" | "key",
  source: AwkArray,
  target = source,
  order = "",
): Task<number> {
  const entries = yield* sortedEntries(runtime, source, order || (part === "key" ? "@ind_str_asc" : "@val_type_asc"));
  const values = entries.map(({ key, value }) => (part === "key" ? String(key) : value));
  if (values.some((value) => value instanceof AwkArray)) {
    throw fatal("asort cannot move subarrays", "Sort their keys with asorti.");
  }
  yield* runtime.fill(target, values, (value) => value);
  return values.length;
}

function* sortedEntries(runtime: Runtime, array: AwkArray, order: string): Task<Entry[]> {
  const entries: Entry[] = [];
  for (const key of yield* defaultOrder(array, runtime.budget)) {
    entries.push({ key, value: array.cell(key).value });
    const turn = runtime.budget.spend(1);
    if (turn) yield turn;
  }
  return order === "@unsorted" ? entries : yield* mergeSort(entries, comparison(runtime, order), runtime.budget);
}

function comparison(runtime: Runtime, order: string): Comparison {
  const custom = runtime.functions.get(order);
  if (custom) return (left, right) => custom(String(left.key), left.value, String(right.key), right.value);
  const [, name = "", direction] = /^@(\w+_\w+)_(asc|desc)$/.exec(order) ?? [];
  const criterion = Object.hasOwn(criteria, name) ? criteria[name] : undefined;
  if (!criterion) {
    throw fatal(`unknown sort order ${preview(order)}`, "Use @ind_str_asc, @val_num_desc or the like, or a function.");
  }
  const sign = direction === "asc" ? 1 : -1;
  return (left, right) => sign * (criterion(runtime, left, right) || byKey(runtime, left, right));
}

/** The built-in sort can neither pause nor wait for a comparison. */
function* mergeSort(entries: Entry[], compare: Comparison, budget: Budget): Task<Entry[]> {
  const { length } = entries;
  let from = entries;
  let to = entries.slice();
  for (let run = 1; run < length; run *= 2) {
    for (let start = 0; start < length; start += 2 * run) {
      const middle = Math.min(start + run, length);
      const end = Math.min(middle + run, length);
      for (let at = start, left = start, right = middle; at < end; at++) {
        const order = left === middle ? 1 : right === end ? -1 : compare(from[left] as Entry, from[right] as Entry);
        const takesRight = (typeof order === "number" ? order : toNumber(yield* order)) > 0;
        const entry = from[takesRight ? right++ : left++] as Entry;
        to[at] = entry;
        const turn = budget.spend(1 + sizeOf(entry.key) + sizeOf(entry.value));
        if (turn) yield turn;
      }
    }
    [from, to] = [to, from];
  }
  return from;
}
