import type { SpawnOptions } from "../../command/context.js";
import { brokenPipe } from "../../io/pipe.js";
import { affecting } from "../../io/taint.js";
import { defaultOptions } from "../options.js";
import type { ShellProcess } from "../shell.js";
import { deriveFrom } from "../taint/tracker.js";
import { exportTaints } from "../taint/variables.js";
import { startingVariables } from "../variables/starting.js";
import { endsEarly } from "./early-stop.js";
import { invokeCommand } from "./invoke.js";
import { concurrently } from "./jobs.js";
import { runChild } from "./subshell.js";

/** A new process, as opposed to a subshell: it inherits only exported variables and functions. */
export function startProcess(
  parent: ShellProcess,
  { stdin, stdout, stderr, cwd, env, budget, items }: SpawnOptions = {},
): ShellProcess {
  const child = parent.fork(budget);
  child.cwd = cwd ?? parent.cwd;
  child.variables.replaceAll(startingVariables(env ?? parent.environment(), child.cwd));
  child.functions = new Map([...parent.functions].filter(([, { exported }]) => exported));
  child.options = defaultOptions;
  child.traps = new Map();
  child.call = undefined;
  child.conditionDepth = 0;
  child.status = 0;
  child.isMain = true;
  if (parent.run.failures.exist) {
    const { taints } = parent;
    exportTaints(parent, child);
    if (child.tracker) child.tracker.positional = [];
    deriveFrom(child, taints && items ? items.flatMap((item) => affecting(taints, item)) : taints);
  }
  if (stdin) child.setDescriptor(0, { input: stdin });
  if (stdout) child.setDescriptor(1, { output: stdout });
  if (stderr) child.setDescriptor(2, { output: stderr });
  return child;
}

/** Runs a command for `xargs`, `timeout`, `find -exec` and the like. */
export async function spawn(parent: ShellProcess, argv: readonly string[], options: SpawnOptions): Promise<number> {
  await parent.budget.tick();
  const status = await concurrently(parent, () =>
    runChild(startProcess(parent, options), (child) => invokeCommand(child, argv)),
  );
  // The caller shares the pipe, and would otherwise start more commands that nobody reads.
  if (!options.stdout && parent.descriptors[1]?.output?.broken && endsEarly(parent, argv.join(" "))) throw brokenPipe;
  return status;
}
