import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scriptText } from "../../bash/interpreter/parse.js";
import { textInput } from "../../bash/io/streams.js";
import { endedLine, fromBytes } from "../../bash/text/text.js";
import { userPaths } from "../../tools/sources/paths.js";
import type { Engine } from "../library/engine.js";
import type { ScriptOptions } from "../library/execution.js";
import type { ShellSession } from "../library/session.js";
import type { RunResult } from "../library/types.js";
import { allowing } from "./allow.js";
import type { CliShell, ScriptRequest, TabCompletion, Tell, User, UserProcess } from "./cli-shell.js";
import { HostTerminal, hostInput } from "./host-streams.js";

export interface StartupScript {
  path: string;
  text: string;
}

/** The user's saved functions. Only a file that was named must exist. */
export function startupScript(): StartupScript | undefined {
  const named = process.env.MCPSH_STARTUP;
  const path = named ?? join(dirname(userPaths().config), "startup.sh");
  try {
    return path === "" ? undefined : { path, text: scriptText(fromBytes(readFileSync(path))) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (named === undefined && (code === "ENOENT" || code === "ENOTDIR")) return undefined;
    throw new Error(`cannot read the start-up script ${path} (${code}). Nothing was run.`);
  }
}

/** A session of this process, as the command line drives it. */
export class SessionShell implements CliShell {
  /** Takes in a changed config before each entry of the REPL. */
  catchUp: Engine["catchUp"];
  private readonly session: ShellSession;
  private readonly allow: readonly string[];
  private readonly options: Partial<ScriptOptions>;

  /** `allow` has the globs of `--allow`, and `options` hold for each script. */
  constructor(session: ShellSession, allow: readonly string[] = [], options: Partial<ScriptOptions> = {}) {
    this.session = session;
    this.allow = allow;
    this.options = options;
  }

  /** What it prints is told, since stdout belongs to the script that follows. */
  async start({ path, text }: StartupScript, tell: Tell, signal?: AbortSignal): Promise<void> {
    const options = { ...this.options, signal, isLast: false, input: textInput(""), scriptName: path };
    const result = await this.session.capture(text, options);
    if (result.stdout + result.stderr !== "") tell(`mcpsh: from ${path}:\n${result.text.trimEnd()}`);
  }

  async execute({ script, args, scriptName, isCapped, isCall }: ScriptRequest, user: UserProcess): Promise<number> {
    const { session } = this;
    const options = { ...(await this.optionsFor(user)), input: hostInput(user), scriptName };
    const runWith = async (words: string[]): Promise<number> => {
      if (!isCapped)
        return (await session.execute(script, new HostTerminal(user), { ...options, args: words })).exitCode;
      const { text, exitCode } = await session.capture(script, { ...options, args: words });
      user.stdout.write(endedLine(text));
      return exitCode;
    };
    return isCall ? (await import("./tool-call.js")).withCallWords(session, args, user, runWith) : runWith(args);
  }

  async run(script: string, user: User): Promise<RunResult> {
    await this.catchUp?.();
    return this.session.capture(script, { ...(await this.optionsFor(user)), input: textInput("") });
  }

  async complete(text: string): Promise<TabCompletion> {
    return (await import("./repl/complete.js")).complete(this.session, text);
  }

  directory(): string {
    return this.session.workspace.interpreter.cwd;
  }

  private async optionsFor({ signal, onApproval, onQuestion, onProgress }: User): Promise<Partial<ScriptOptions>> {
    return { ...this.options, signal, onApproval, onQuestion, onProgress, preapproval: await allowing(this.allow) };
  }
}
