import { explainBundling } from "../../bash/runtime/package-files.js";
import { defaults } from "../config/defaults.js";
import { Engine } from "./engine.js";
import { ShellSession } from "./session.js";
import type { Shell, ShellOptions } from "./types.js";

/** Sources start in the background: a command waits only for its own. Bad options are refused with the fix. */
export async function createShell(options: ShellOptions = {}): Promise<Shell> {
  const { onApproval, onQuestion, onProgress, beforeCall, afterCall, rank, onAudit, onWarning, ...given } = options;
  const config = Object.keys(given).length > 0 ? (await import("../config/schema.js")).parseConfig(given) : defaults;
  const engine = await Engine.open(config, {
    onApproval,
    onQuestion,
    onProgress,
    beforeCall,
    afterCall,
    rank,
    onAudit,
    onWarning,
  }).catch(explainBundling);
  try {
    const first = new ShellSession(engine);
    return {
      files: first.files,
      definitions: (audience) => first.definitions(audience),
      instructions: (audience) => first.instructions(audience),
      run: (script, runOptions) => first.run(script, runOptions),
      call: (name, args, callOptions) => first.call(name, args, callOptions),
      onDefinitionsChange: (listener) => first.onDefinitionsChange(listener),
      snapshot: () => first.snapshot(),
      session: (sessionOptions) => new ShellSession(engine, sessionOptions),
      close: () => engine.close(),
      [Symbol.asyncDispose]: () => engine.close(),
    };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
