import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { messageOf } from "../../../bash/runtime/errors.js";
import { limitProcessMemory } from "../../../bash/runtime/memory-gauge.js";
import { atMost } from "../../../bash/runtime/waiting.js";
import { idOf } from "../../../bash/text/ids.js";
import type { Source } from "../../../tools/protocol/source.js";
import type { SourcePool } from "../../../tools/sources/pool.js";
import { type GatewaySettings, gatewaySchema } from "../../config/gateway-schema.js";
import type { Config } from "../../config/schema.js";
import { Engine } from "../../library/engine.js";
import { openStore } from "../../storage/open.js";
import { PostgresStore } from "../../storage/postgres/store.js";
import type { Store } from "../../storage/store.js";
import { Authenticator, hostnameOf } from "../auth/authenticator.js";
import { shortTokenWarnings } from "../auth/tokens.js";
import { Admission } from "../limits/admission.js";
import { type Log, logToStderr } from "../log.js";
import { Conversations } from "../sessions/conversations.js";
import { CrossReplicaCalls } from "../sessions/cross-replica-calls.js";
import { MemoryRegistry } from "../sessions/memory-registry.js";
import { PostgresRegistry } from "../sessions/postgres/registry.js";
import { Relay } from "../sessions/relay.js";
import type { Replica } from "./mcp-request.js";
import { routesOf } from "./routes.js";

export interface Gateway {
  readonly url: string;
  readonly engine: Engine;
  /** As `Engine.reconfigure`, and it also applies changed tokens. */
  reconfigure(config: Config): Promise<string[]>;
  /** Lets running calls finish, for as long as one may take or until `hurry` settles. */
  stop(hurry?: Promise<unknown>): Promise<void>;
}

interface Placement {
  port: number;
  host?: string;
  log?: Log;
}

/** Longer than a load balancer's usual 60 s, so that we never close a connection just as it reuses it. */
const keepAliveTimeout = 75_000;
const lastAnswersMs = 2000;
const dayMs = 24 * 60 * 60 * 1000;

export async function startGateway(config: Config, { port, host, log = logToStderr }: Placement): Promise<Gateway> {
  if (config.auth && config.mounts.length > 0) {
    throw new Error("mounts: a gateway with auth has many callers, who would share those files. Remove mounts.");
  }
  const settings = gatewaySchema.parse({ ...config.gateway, ...(host !== undefined && { host }) });
  const authenticator = await Authenticator.open(config, settings);
  const warn = (message: string): void => log("warn", "warning", { message });
  for (const warning of shortTokenWarnings(config.auth)) warn(warning);
  // Without `auth` there is one caller, who needs no connections beside those that list the tools.
  const engine = await Engine.open(
    config,
    { onWarning: warn },
    { perCaller: config.auth && settings, isGateway: true },
  );
  const store = engine.storage?.store ?? (await openStore(undefined, warn));
  const server = createServer({ keepAliveTimeout });
  await once(server.listen({ port, host: settings.host, backlog: 4096 }), "listening").catch(async (error: unknown) => {
    await engine.close();
    throw error;
  });
  const url = `http://${hostnameOf(settings.host)}:${(server.address() as AddressInfo).port}/mcp`;
  const liftLimit = limitProcessMemory({
    maxMb: settings.maxMemoryMb,
    setting: "gateway.maxMemoryMb",
    wholeProcess: true,
  });
  const replica = replicaOf(engine, store, settings, url);
  // The adapter's own Request and Response would otherwise replace those that upstream clients use.
  server.on(
    "request",
    getRequestListener(routesOf(replica, authenticator, log).fetch, { overrideGlobalObjects: false }),
  );

  const sweepMs = Math.min(5000, settings.sessionIdleMs / 2, settings.connectionIdleMs / 2);
  const stopped = new AbortController();
  void repeat(sweepMs, () => engine.pool.endIdle(), warn, stopped.signal);
  void repeat(sweepMs, () => replica.conversations.endIdle(), warn, stopped.signal);
  void repeat(dayMs, () => store.forgetOldKeys(), warn, stopped.signal);

  log("info", "listening", { url });
  logFailedSources(engine.pool, log);
  return {
    url,
    engine,
    async reconfigure(next) {
      const takeTokens = await authenticator.prepare(next);
      const news = await engine.reconfigure(next);
      takeTokens();
      return [...news, ...shortTokenWarnings(engine.config.auth)];
    },
    async stop(hurry = new Promise(() => {})) {
      log("info", "stopping");
      await drain(replica, server, hurry);
      stopped.abort();
      await replica.registry.close();
      await engine.close();
      liftLimit();
      log("info", "stopped");
    },
  };
}

/** Logs a source when it fails to start, and again only if the cause changes or it worked in between. */
function logFailedSources(pool: SourcePool, log: Log): void {
  const causes = new WeakMap<Source, string | undefined>();
  const check = (): void => {
    for (const source of pool.catalog.sources) {
      const cause = source.status.state === "failed" ? source.status.cause : undefined;
      if (cause && cause !== causes.get(source)) log("warn", "source_failed", { source: source.name, message: cause });
      causes.set(source, cause);
    }
  };
  pool.listeners.add(check);
  check();
}

function replicaOf(engine: Engine, store: Store, settings: GatewaySettings, url: string): Replica {
  const relay = new Relay();
  const admission = new Admission(settings);
  const registry =
    store instanceof PostgresStore
      ? new PostgresRegistry(engine, store, relay, settings)
      : new MemoryRegistry(engine, admission);
  // Gateways without a `store` share the user's folder, so each puts its own URL into its conversation keys.
  const own = (id: string): string => (engine.storage ? id : idOf(url, id));
  const rememberKey: Store["rememberKey"] = (id, formerId) => store.rememberKey(own(id), formerId && own(formerId));
  const conversations = new Conversations({ engine, rememberKey, registry, relay, admission, settings });
  return { engine, registry, relay, admission, conversations, calls: new CrossReplicaCalls(relay), streams: new Set() };
}

/** The port stays open while calls run, since their clients may still have to answer a question. */
async function drain({ admission, engine, streams }: Replica, server: Server, hurry: Promise<unknown>): Promise<void> {
  const drained = admission.drain();
  for (const end of streams) end();
  await atMost(engine.config.timeoutMs, Promise.race([drained, hurry]));
  engine.cancelAll();
  await atMost(lastAnswersMs, drained);
  const closed = once(server.close(), "close");
  const closer = setInterval(() => server.closeIdleConnections(), 20);
  await atMost(lastAnswersMs, closed);
  clearInterval(closer);
  server.closeAllConnections();
}

async function repeat(
  pauseMs: number,
  work: () => Promise<void>,
  warn: (message: string) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await work().catch((error: unknown) => signal.aborted || warn(messageOf(error)));
    await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}
