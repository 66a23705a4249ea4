import type { HttpBindings } from "@hono/node-server";
import { isLegacyRequest } from "@modelcontextprotocol/server";
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { messageOf } from "../../../bash/runtime/errors.js";
import { now } from "../../../bash/runtime/scheduler.js";
import { isObject } from "../../../bash/text/json.js";
import type { Caller } from "../../../tools/policy/control.js";
import { hasLongIntegers } from "../../../tools/protocol/exact-numbers.js";
import { StoreError } from "../../storage/store.js";
import { type Authenticator, metadataPath } from "../auth/authenticator.js";
import { restoreArguments } from "../exact-arguments.js";
import { HttpRefusal, tryLater } from "../limits/refusal.js";
import type { Log } from "../log.js";
import { readBody } from "./body.js";
import { FileApi, filesPath } from "./file-api.js";
import { serveLegacy } from "./legacy.js";
import { McpRequest, type Replica } from "./mcp-request.js";
import { serveModern } from "./modern.js";

interface Env {
  Bindings: HttpBindings;
  Variables: { caller: Caller | undefined; rpc: { id?: unknown; method?: unknown } | undefined };
}

export function routesOf(replica: Replica, authenticator: Authenticator, log: Log): Hono<Env> {
  const app = new Hono<Env>();
  // Health probes need no token and may use any Host.
  app.get("/healthz", (c) => c.json({ status: "ok" }));
  app.get("/readyz", (c) =>
    checkReady(replica).then(
      () => c.json({ status: "ready" }),
      (error: unknown) => {
        log("warn", "not_ready", { message: messageOf(error) });
        return c.json({ status: "not ready" }, 503);
      },
    ),
  );

  app.use(async (c, next) => {
    const started = now();
    c.env.outgoing.once("close", () => log("info", "request", describe(c, started)));
    authenticator.checkAddress(c.req.raw.headers);
    await next();
  });
  if (authenticator.origins.length > 0)
    app.use(cors({ origin: authenticator.origins, exposeHeaders: ["mcp-session-id", "www-authenticate"] }));
  app.get(`${metadataPath}/*`, (c) => c.json(authenticator.metadata(c.req.raw)));

  app.use(async (c, next) => {
    c.set("caller", await authenticator.identify(c.req.raw));
    replica.admission.countRequest(c.get("caller")?.subject);
    await next();
  });
  app.all("/mcp", (c) => serveMcp(replica, c));
  app.all(`${filesPath}/*`, (c) => serveFiles(replica, c));

  app.notFound((c) => refuse(c, new HttpRefusal(404, "no such path. MCP is served at /mcp.")));
  app.onError((error, c) => {
    const fault = error instanceof HttpRefusal ? error.cause : error;
    if (fault) log("error", "failure", { message: messageOf(fault) });
    return refuse(c, refusalOf(error, c.req.path));
  });
  return app;
}

async function checkReady({ admission, engine, registry }: Replica): Promise<void> {
  admission.checkOpen();
  await engine.storage?.store.check();
  await registry.check();
}

async function serveMcp(replica: Replica, c: Context<Env>): Promise<Response> {
  const mcp = new McpRequest(replica, c.req.raw, c.get("caller"));
  // Escapes and UTF-8 make a script longer as JSON.
  const maxBytes = 2 * replica.engine.config.limits.scriptSize + 1024 * 1024;
  const body = c.req.method === "POST" ? parseJson(await readBody(c.env.incoming, maxBytes)) : undefined;
  if (isObject(body)) c.set("rpc", { id: body.id, method: body.method });
  return (await isLegacyRequest(c.req.raw, body)) ? serveLegacy(mcp, body) : serveModern(mcp, body);
}

function parseJson(body: Buffer): unknown {
  try {
    const json = body.toString();
    const message = JSON.parse(json);
    if (hasLongIntegers(json)) restoreArguments(message, json);
    return message;
  } catch {
    throw new HttpRefusal(400, "the body is not JSON.");
  }
}

function serveFiles({ engine, admission }: Replica, c: Context<Env>): Promise<Response> {
  const { storage } = engine;
  const { limits } = engine.config;
  if (!storage?.DurableFiles)
    throw new HttpRefusal(404, "no workspace is stored. Set bashOptions.allowDataPersistence.");
  const subject = c.get("caller")?.subject;
  if (c.req.method !== "DELETE") admission.checkMemory();
  return admission.run(admission.transfers, subject, () =>
    new FileApi(storage.store, limits).serve(subject, c.req.raw, c.env.incoming),
  );
}

function refusalOf(error: Error, path: string): HttpRefusal {
  if (error instanceof HttpRefusal) return error;
  if (!(error instanceof StoreError)) return new HttpRefusal(500, "internal error. The gateway's log has the cause.");
  // A file request may have got through before the store failed.
  return path === "/mcp" ? tryLater(503, error.message, 5) : new HttpRefusal(503, `${error.message}.`);
}

function refuse(c: Context<Env>, { status, message, headers }: HttpRefusal): Response {
  const rpcError = { jsonrpc: "2.0", id: c.get("rpc")?.id ?? null, error: { code: -32000, message } };
  return Response.json(c.req.path === "/mcp" ? rpcError : { error: message }, { status, headers });
}

/** No header, query, file name or session id: any of them may be a secret. */
function describe(c: Context<Env>, started: number): Record<string, unknown> {
  const method = c.get("rpc")?.method;
  return {
    method: c.req.method,
    path: ["/mcp", filesPath, metadataPath].find((path) => c.req.path.startsWith(path)) ?? null,
    rpc: typeof method === "string" ? method.slice(0, 40) : undefined,
    status: c.env.outgoing.statusCode,
    caller: c.get("caller")?.subject ?? null,
    duration_ms: Math.round(now() - started),
  };
}
