import { afterEach } from "node:test";
import { fileURLToPath } from "node:url";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { startGateway } from "../../src/interfaces/gateway/http/gateway.js";
import { connect } from "./clients.js";

export const eras = ["legacy", "modern"];
export const auth = {
  tokens: ["ana", "bo"].map((subject) => ({ token: `${subject}-token`, subject, scopes: [subject] })),
};
export const ana = { token: "ana-token" };
export const bo = { token: "bo-token" };
export const stateful = {
  command: process.execPath,
  args: [fileURLToPath(new URL("fixtures/upstream.mjs", import.meta.url))],
};

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export const atEnd = (cleanUp: () => unknown) => cleanUps.push(cleanUp);

/** A gateway in this process, until the end of the test. */
export async function serve(config = {}, host?: string) {
  const logged: Record<string, unknown>[] = [];
  const log = (level, event, fields) => logged.push({ level, event, ...fields });
  const gateway = await startGateway(parseConfig(config), { port: 0, host, log });
  let stopped: Promise<void>;
  const stop = (hurry?) => (stopped ??= gateway.stop(hurry));
  atEnd(() => stop(Promise.resolve()));
  return { url: gateway.url, logged, stop, at: (path) => new URL(path, gateway.url) };
}

export async function client(era: string, url: string, options?) {
  const connected = await connect(era, url, options);
  atEnd(() => connected.client.close());
  return connected;
}

/** A tool that ends when the test says so. */
export function gated(name = "hold") {
  const calls: { signal: AbortSignal; finish(value?: string): void }[] = [];
  const execute = (_, { signal }) => new Promise((finish) => calls.push({ signal, finish }));
  return { calls, tool: { name, execute } };
}

export function post(url, body, headers = {}) {
  const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return fetch(url, {
    method: "POST",
    headers: { ...common, ...headers },
    body: JSON.stringify(Array.isArray(body) ? body : { jsonrpc: "2.0", id: 1, ...body }),
  });
}
