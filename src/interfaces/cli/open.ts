import { longestWaitMs } from "../../bash/runtime/waiting.js";
import { chooseConfig } from "../config/choose.js";
import { defaults } from "../config/defaults.js";
import type { Config } from "../config/schema.js";
import { Engine, type Hosting } from "../library/engine.js";
import { withTimeLimit } from "../library/jobs/time-limits.js";
import { ShellSession } from "../library/session.js";
import { type HostAccess, withHostAccess } from "./host-access.js";
import { nextEndingSignal, tellOnStderr, warnOnStderr } from "./this-process.js";

export interface SourceChoice extends HostAccess {
  config?: string;
  demo?: boolean;
  url?: string;
  stdio?: string;
  timeout?: string;
}

export function namesServer({ demo, url, stdio }: SourceChoice): boolean {
  return Boolean(demo) || url !== undefined || stdio !== undefined;
}

/** A server that a flag names leaves the user's own config alone. */
export function configFileOf(choice: SourceChoice): string | undefined {
  return namesServer(choice) ? choice.config : chooseConfig(choice.config);
}

/** Without a file, no config code is loaded. */
export async function configFor(choice: SourceChoice, warn = warnOnStderr): Promise<Config> {
  const { demo, url, stdio } = choice;
  const file = configFileOf(choice);
  const inFile = file === undefined ? defaults : await (await import("../config/load.js")).loadFile(file, warn);
  const config = withHostAccess(inFile, choice);
  const mcpServers = { ...config.mcpServers };
  if ((url ?? stdio) !== undefined) Object.assign(mcpServers, (await import("./one-server.js")).oneServer(url, stdio));
  if (demo) mcpServers.crm = (await import("./demo/server.js")).demoServer();
  return choice.timeout === undefined
    ? { ...config, mcpServers }
    : withTimeLimit({ ...config, mcpServers }, timeoutMsOf(choice.timeout));
}

function timeoutMsOf(seconds: string): number {
  const timeoutMs = Math.round(1000 * Number(seconds));
  if (timeoutMs >= 1 && timeoutMs <= longestWaitMs) return timeoutMs;
  throw new Error("--timeout takes seconds, as in --timeout 300.");
}

/**
 * Does the work in a session, and closes the sources after it. A signal cancels what is running,
 * and the exit code is then the signal's.
 */
export async function withSession(
  config: Config,
  work: (session: ShellSession, engine: Engine) => Promise<number>,
  { warn = tellOnStderr, ...hosting }: Hosting & { warn?: (line: string) => void } = {},
): Promise<number> {
  const signalled = nextEndingSignal();
  const engine = await Engine.open(config, { onWarning: (message) => warn(`mcpsh: ${message}`) }, hosting);
  try {
    return await Promise.race([signalled, work(new ShellSession(engine), engine)]);
  } finally {
    await engine.close();
  }
}
