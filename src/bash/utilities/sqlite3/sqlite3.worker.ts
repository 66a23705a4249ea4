import { mebi } from "../../runtime/limits.js";
import { retireAfterTask, serveTasks } from "../../runtime/workers.js";
import type { SqliteInvocation } from "./arguments.js";
import { Cli } from "./cli.js";
import { Exit, versionOf } from "./dot-commands.js";
import { SqliteHost } from "./host.js";
import { type SqliteRequest, type SqliteTask, stdinHandle } from "./protocol.js";
import { ScriptRunner } from "./script.js";

/** Only the end of the thread gives memory back at once, so one that has used more is not kept. */
const maxIdleMemory = 64 * mebi;

serveTasks<SqliteTask, number, SqliteRequest>((task, send) => {
  const host = new SqliteHost(task.reply, send);
  try {
    const cli = new Cli(task, host);
    const code = run(cli, task.invocation);
    cli.close();
    cli.console.flush();
    return code;
  } finally {
    if (host.peakMemory > maxIdleMemory) retireAfterTask();
  }
});

function run(cli: Cli, { setup, scripts, showsVersion }: SqliteInvocation): number {
  if (showsVersion) {
    cli.console.print(`${versionOf(cli)}\n`);
    return 0;
  }
  const runner = new ScriptRunner(cli);
  try {
    for (const step of setup) {
      if (Array.isArray(step)) runner.runWords(step);
      else runner.runArgument(step);
    }
    if (scripts.length === 0) runner.runInput(stdinHandle);
    else scripts.every((script) => runner.runArgument(script));
  } catch (error) {
    if (!(error instanceof Exit)) throw error;
    if (error.code) return error.code;
  }
  return runner.failed ? 1 : 0;
}
