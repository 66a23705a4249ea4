import { fstatSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Config } from "../config/schema.js";
import { ClientRoots } from "../gateway/client-roots.js";
import type { Engine } from "../library/engine.js";
import type { ShellSession } from "../library/session.js";
import { hostFlags, httpFlags, sourceFlags, usage } from "./flags.js";
import { followConfig } from "./follow.js";
import { configFor, type SourceChoice, withSession } from "./open.js";
import { nextEndingSignal, print } from "./this-process.js";

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { ...sourceFlags, ...hostFlags, ...httpFlags } });
  if (values.help) return print(usage);
  const config = await configFor(values);
  if (values.http !== undefined) return serveHttp(config, values, values.http, values.host);
  if (values.host !== undefined) throw new Error("--host needs --http PORT.");
  if (config.audit?.file && isStdout(config.audit.file)) {
    throw new Error("audit.file: that is stdout, which carries the protocol. Name another file.");
  }
  const roots = new ClientRoots();
  const serve = async (session: ShellSession, engine: Engine): Promise<number> => {
    followConfig(engine, values);
    await (await import("../gateway/stdio.js")).serveOverStdio(engine, session, roots);
    return 0;
  };
  return withSession(config, serve, { fromClient: { roots, inheritEnv: ["CLAUDE_PROJECT_DIR"] } });
}

/** The first signal lets running calls finish, and a second cancels them. */
async function serveHttp(
  config: Config,
  choice: SourceChoice,
  port: string,
  host: string | undefined,
): Promise<number> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) throw new Error("--http takes a port, as in --http 8080.");
  const { startGateway } = await import("../gateway/http/gateway.js");
  const gateway = await startGateway(config, { port: Number(port), host });
  // Callers are not told of the operator's files.
  followConfig(gateway.engine, choice, { reconfigure: gateway.reconfigure, tell: gateway.engine.gate.warn });
  await nextEndingSignal();
  await gateway.stop(nextEndingSignal());
  return 0;
}

function isStdout(path: string): boolean {
  const [file, stdout] = [statSync(path, { throwIfNoEntry: false }), fstatSync(1)];
  return file?.dev === stdout.dev && file.ino === stdout.ino;
}
