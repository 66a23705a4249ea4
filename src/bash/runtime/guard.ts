import { type Context, createContext, Script } from "node:vm";

export const tooSlow: unique symbol = Symbol("too slow");

let sandbox: { context: Context; script: Script } | undefined;

/**
 * Runs synchronous work that cannot check the budget itself (a regex, WebAssembly) and interrupts it
 * after `ms`, so that the caller can move it to a worker. An interrupt runs no `finally` block and
 * leaves whatever the work was changing half done.
 */
export function runBriefly<T>(work: () => T, ms = 40): T | typeof tooSlow {
  sandbox ??= { context: createContext({ work: undefined }), script: new Script("work()") };
  const { context, script } = sandbox;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: ms }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return tooSlow;
    throw error;
  } finally {
    context.work = undefined;
  }
}
