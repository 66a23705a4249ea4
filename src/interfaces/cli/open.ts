import { constants } from "node:os";
import { chooseConfig } from "../config/choose.js";
import { defaults } from "../config/defaults.js";
import type { Config } from "../config/schema.js";
import { Engine, type Hosting } from "../library/engine.js";
import { ShellSession } from "../library/session.js";
import { type HostAccess, withHostAccess } from "./host-access.js";

export interface SourceChoice extends HostAccess {
  config?: string;
  demo?: boolean;
}

/** Without a file, no config code is loaded. The demo leaves the user's own config alone. */
export async function configFor(
  { config, demo, ...access }: SourceChoice,
  warn = (message: string): void => void process.stderr.write(`mcpsh: ${message}\n`),
): Promise<Config> {
  const file = demo ? config : chooseConfig(config);
  const inFile = file === undefined ? defaults : await (await import("../config/load.js")).loadFile(file, warn);
  const loaded = withHostAccess(inFile, access);
  if (!demo) return loaded;
  const { demoServer } = await import("./demo/server.js");
  return { ...loaded, mcpServers: { ...loaded.mcpServers, crm: demoServer() } };
}

/**
 * Does the work in a session, and closes the sources after it. A signal cancels what is running,
 * and the exit code is then the signal's.
 */
export async function withSession(
  config: Config,
  work: (session: ShellSession, engine: Engine) => Promise<number>,
  {
    warn = (line) => void process.stderr.write(`${line}\n`),
    ...hosting
  }: Hosting & { warn?: (line: string) => void } = {},
): Promise<number> {
  const signalled = new Promise<number>((resolve) => {
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(name, () => resolve(128 + constants.signals[name]));
    }
  });
  const engine = await Engine.open(config, { onWarning: (message) => warn(`mcpsh: ${message}`) }, hosting);
  try {
    return await Promise.race([signalled, work(new ShellSession(engine), engine)]);
  } finally {
    await engine.close();
  }
}
