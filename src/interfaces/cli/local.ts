import { expectShortLife } from "../../bash/runtime/wasm.js";
import type { ShellWork, Tell } from "./cli-shell.js";
import type { ShellChoice } from "./flags.js";
import { unreadFilesNotice } from "./host-file-hints.js";
import { configFor, withSession } from "./open.js";
import { SessionShell, startupScript } from "./session-shell.js";

/** Does the work in a shell that ends with it. `isOneScript`: there is no use in keeping files for another. */
export async function withLocalShell(
  choice: ShellChoice,
  work: ShellWork,
  tell: Tell,
  isOneScript: boolean,
): Promise<number> {
  if (isOneScript) expectShortLife();
  const config = await configFor(choice);
  const startup = startupScript();
  return withSession(
    config,
    async (session, engine) => {
      if (!isOneScript) (await import("./follow.js")).followConfig(engine, choice, { tell: engine.gate.warn });
      const shell = new SessionShell(session, choice.allow, {
        isLast: isOneScript,
        waitsForJobs: isOneScript || !process.stdin.isTTY,
      });
      shell.catchUp = engine.catchUp;
      if (startup) await shell.start(startup, tell);
      const exitCode = await work(shell);
      if (isOneScript && !choice.cap) {
        process.stderr.write(unreadFilesNotice(session.workspace.fs, config.bashOptions.allowDataPersistence));
      }
      return exitCode;
    },
    { warn: tell },
  );
}
