import type { Budget } from "./budget.js";

// Cloning one very long text for a worker stalls the host. It is copied to bytes in pieces instead,
// and those move across without another copy.

export interface MovedText {
  /** The keys that lead to it in the task. */
  path: string[];
  bytes: ArrayBuffer;
  encoding: "latin1" | "utf16le";
}

type Container = Record<string, unknown>;

const longestCloned = 1024 * 1024;
/** How deep in a task long texts are looked for. */
const deepest = 3;
const mostItems = 10_000;

/** A copy of the task with each long text emptied. The texts and their paths are added to `found`. */
export function withoutLongTexts(task: unknown, found: [string[], string][], path: string[] = []): unknown {
  if (typeof task === "string") {
    if (task.length <= longestCloned) return task;
    found.push([path, task]);
    return "";
  }
  if (path.length === deepest || typeof task !== "object" || task === null) return task;
  if (Array.isArray(task) ? task.length > mostItems : Object.getPrototypeOf(task) !== Object.prototype) return task;
  let copy: Container | undefined;
  for (const key in task) {
    const value = (task as Container)[key];
    const isSmall = typeof value === "string" ? value.length <= longestCloned : typeof value !== "object";
    const light = isSmall ? value : withoutLongTexts(value, found, [...path, key]);
    if (Object.is(light, value)) continue;
    copy ??= (Array.isArray(task) ? task.slice() : { ...task }) as Container;
    copy[key] = light;
  }
  return copy ?? task;
}

export async function moveText(path: string[], text: string, budget: Budget): Promise<MovedText> {
  const encoding = /[^\0-\xff]/.test(text) ? "utf16le" : "latin1";
  const width = encoding === "latin1" ? 1 : 2;
  const bytes = new ArrayBuffer(text.length * width);
  for (let at = 0; at < text.length; at += longestCloned) {
    await budget.tick();
    Buffer.from(bytes).write(text.slice(at, at + longestCloned), at * width, encoding);
  }
  return { path, bytes, encoding };
}

/** On the worker: the task as it was. */
export function withTexts<Task>(task: Task, moved: readonly MovedText[]): Task {
  const holder: Container = { task };
  for (const { path, bytes, encoding } of moved) {
    const keys = ["task", ...path];
    const last = keys.pop() as string;
    keys.reduce((container, key) => container[key] as Container, holder)[last] = Buffer.from(bytes).toString(encoding);
  }
  return holder.task as Task;
}
