import type { Maybe } from "./maybe.js";

/**
 * Straight-line code that seldom has to wait: it yields a promise when it must, and is resumed
 * with the result. Unlike an async function, it costs no turn of the microtask queue otherwise.
 */
export type Task<T = void> = Generator<Promise<unknown>, T, unknown>;

/** The task's `await`, as `yield* wait(value)`. */
export function* wait<T>(value: Maybe<T>): Task<T> {
  return value instanceof Promise ? ((yield value) as T) : value;
}

export function runTask<T>(task: Task<T>): Maybe<T> {
  const first = task.next();
  return first.done ? first.value : finishTask(task, first);
}

async function finishTask<T>(task: Task<T>, first: IteratorResult<Promise<unknown>, T>): Promise<T> {
  let step = first;
  while (!step.done) {
    step = await step.value.then(
      (value) => task.next(value),
      (error: unknown) => task.throw(error),
    );
  }
  return step.value;
}
