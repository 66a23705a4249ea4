/**
 * Most shell steps finish at once, and an `await` on each would cost more than the step.
 * They return a plain value when they can and a promise only when they must wait.
 */
export type Maybe<T> = T | Promise<T>;

/** Continues with the value, at once if it is there. */
export function after<T, U>(value: Maybe<T>, next: (value: T) => Maybe<U>): Maybe<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** `after` for the hottest paths: `next` gets `context` as an argument, so no closure is made for each call. */
export function afterIn<C, T, U>(context: C, value: Maybe<T>, next: (context: C, value: T) => Maybe<U>): Maybe<U> {
  return value instanceof Promise ? value.then(next.bind(undefined, context)) : next(context, value);
}

/** Visits the items in order, waiting only for the visits that need it. */
export function each<T>(items: readonly T[], visit: (item: T, index: number) => unknown, from = 0): Maybe<void> {
  for (let index = from; index < items.length; index++) {
    const visited = visit(items[index] as T, index);
    if (visited instanceof Promise) return resumeEach(visited, items, visit, index + 1);
  }
}

// A separate function, since a closure inside `each` would cost an allocation in every round of its loop.
function resumeEach<T>(
  wait: Promise<unknown>,
  items: readonly T[],
  visit: (item: T, index: number) => unknown,
  from: number,
): Promise<void> {
  return wait.then(() => each(items, visit, from));
}

/** Maps the items in order. */
export function mapEach<T, U>(items: readonly T[], convert: (item: T) => Maybe<U>): Maybe<U[]> {
  const results: U[] = [];
  const keep = (result: U): number => results.push(result);
  return after(
    each(items, (item) => after(convert(item), keep)),
    () => results,
  );
}

/** Runs `step` until it gives false. */
export function repeat(step: () => Maybe<boolean>): Maybe<void> {
  let again = step();
  while (again === true) again = step();
  return again === false ? undefined : keepRepeating(again, step);
}

// A loop rather than chained promises, which would all stay in memory until the last step.
async function keepRepeating(first: Promise<boolean>, step: () => Maybe<boolean>): Promise<void> {
  let again: Maybe<boolean> = first;
  while (again === true || (again !== false && (await again))) again = step();
}

/** `try`/`catch` around work that may wait. */
export function attempt<T>(work: () => Maybe<T>, recover: (error: unknown) => Maybe<T>): Maybe<T> {
  let result: Maybe<T>;
  try {
    result = work();
  } catch (error) {
    return recover(error);
  }
  return result instanceof Promise ? result.catch(recover) : result;
}

/** `try`/`finally` around work that may wait. */
export function always<T>(work: () => Maybe<T>, cleanUp: () => void): Maybe<T> {
  let result: Maybe<T> | undefined;
  try {
    result = work();
    return result instanceof Promise ? cleanUpAfter(result, cleanUp) : result;
  } finally {
    if (!(result instanceof Promise)) cleanUp();
  }
}

// `Promise.finally` makes three more promises, and waits for each.
function cleanUpAfter<T>(work: Promise<T>, cleanUp: () => void): Promise<T> {
  return work.then(
    (value) => {
      cleanUp();
      return value;
    },
    (error: unknown) => {
      cleanUp();
      throw error;
    },
  );
}
