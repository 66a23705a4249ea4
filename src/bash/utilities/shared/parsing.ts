import type { Context } from "../../command/context.js";
import { messageOf, ShellError } from "../../runtime/errors.js";
import { runBriefly, tooSlow } from "../../runtime/guard.js";
import type { Maybe } from "../../runtime/maybe.js";
import { offload, retireAfterTask, serveTasks } from "../../runtime/workers.js";

/** Longer text goes straight to a worker. */
const longestOnHost = 128 * 1024;
const longest = 64 * 1024 * 1024;
/** About what a parser holds for each character. */
const bytesPerCharacter = 6;

/** Loads what a task needs, and gives the work itself, which has no effect but its result. */
type Prepare<Task, Result> = (task: Task) => Maybe<() => Result>;

type Outcome<Result> = { result: Result } | { message: string; hint: string | undefined };

function attempt<Result>(work: () => Result): Outcome<Result> {
  try {
    return { result: work() };
  } catch (error) {
    if (error instanceof ShellError) return { message: error.message, hint: error.hint };
    if (error instanceof RangeError)
      return { message: `the data is too large or too deeply nested (${messageOf(error)})`, hint: undefined };
    throw error;
  }
}

/**
 * Runs a library's parser, which cannot yield: here while that is quick, and otherwise on the worker
 * `module`, which calls `serveParsing` with the same `prepare`. `length` is that of the text in the task.
 */
export async function runParser<Task, Result>(
  module: string,
  prepare: Prepare<Task, Result>,
  task: Task,
  length: number,
  io: Context,
): Promise<Result> {
  if (length > longest)
    throw new ShellError("over 64 MB of text is too much to parse or print at once", {
      hint: "Split it, or filter it first.",
    });
  let outcome: Outcome<Result> | typeof tooSlow = tooSlow;
  // The first try may be spent on compiling the library, or on waiting for a busy processor.
  for (let tries = length > longestOnHost ? 0 : 2; tries > 0 && outcome === tooSlow; tries--) {
    const work = await prepare(task);
    outcome = runBriefly(() => attempt(work));
    await io.budget.tick();
  }
  if (outcome === tooSlow) {
    const bytes = length * bytesPerCharacter;
    io.holdBytes(bytes);
    outcome = await offload<Outcome<Result>>(module, { task, length }, io.budget).finally(() => io.holdBytes(-bytes));
  }
  if ("result" in outcome) return outcome.result;
  throw new ShellError(outcome.message, { hint: outcome.hint });
}

export function serveParsing<Task, Result>(prepare: Prepare<Task, Result>): void {
  serveTasks(async ({ task, length }: { task: Task; length: number }) => {
    if (length > 8 * 1024 * 1024) retireAfterTask();
    return attempt(await prepare(task));
  });
}
