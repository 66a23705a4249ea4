import { setImmediate } from "node:timers/promises";
import type { Context } from "../../command/context.js";
import { compileJq } from "./binary.js";
import type { JqOptions } from "./replayable-io.js";
import { JqRunner } from "./runner.js";

let runner: JqRunner | undefined;
let loading: Promise<JqRunner> | undefined;

async function load(): Promise<JqRunner> {
  const loaded = new JqRunner(await compileJq({ metered: true }));
  // Loading was a long step, and the first command may be another.
  await setImmediate();
  runner = loaded;
  return loaded;
}

/** Runs the real jq with this command line, on the command's files and budget. Gives its exit code. */
export function runJq(args: readonly string[], io: Context, options: JqOptions = {}): Promise<number> {
  if (runner) return runner.run(args, io, options);
  loading ??= load();
  return loading.then((loaded) => loaded.run(args, io, options));
}
