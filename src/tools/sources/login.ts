import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { computeScopeUnion } from "@modelcontextprotocol/client";
import pTimeout from "p-timeout";
import { deferred } from "../../bash/runtime/waiting.js";
import { httpFetch } from "../protocol/http.js";
import { explain } from "./failures.js";
import { type Grant, readGrant, updateGrant } from "./grants.js";
import { authorize, grantProvider } from "./oauth.js";
import { resolveServer } from "./resolve-server.js";
import { Secrets } from "./secrets.js";
import type { HttpServer, OAuthSettings } from "./server-config.js";

const patienceMs = 5 * 60 * 1000;
const revocationMs = 5000;
const loopbackHosts = new Map([
  ["localhost", "127.0.0.1"],
  ["127.0.0.1", "127.0.0.1"],
  ["[::1]", "::1"],
]);

/** Shows the login page. `finish` takes the address that the browser ended at, and says whether it is this login's. */
export type OpenLoginPage = (url: URL, finish: (address: string) => boolean) => unknown;

/** Listens where the browser will be sent, and gives that address. */
async function listenForCallback(listener: Server, { redirectUri, callbackPort }: OAuthSettings): Promise<string> {
  const listen = async (port: number, host = "127.0.0.1"): Promise<number> => {
    await once(listener.listen(port, host), "listening");
    return (listener.address() as AddressInfo).port;
  };
  if (!redirectUri) {
    // A fixed port means a client that was registered beforehand, and other programs register those with `localhost`.
    return `http://${callbackPort ? "localhost" : "127.0.0.1"}:${await listen(callbackPort ?? 0)}/callback`;
  }
  const url = new URL(redirectUri);
  const host = url.protocol === "http:" ? loopbackHosts.get(url.hostname) : undefined;
  if (host && !url.port) {
    // RFC 8252 lets a loopback address be registered without its port.
    url.port = `${await listen(callbackPort ?? 0, host)}`;
    return url.href;
  }
  // Where nothing of ours can listen, the address can still be pasted.
  if (host || callbackPort) await listen(callbackPort ?? Number(url.port), host).catch(() => {});
  return redirectUri;
}

async function obtainGrant(server: HttpServer, listener: Server, open: OpenLoginPage): Promise<Grant> {
  const settings = server.oauth || {};
  const redirectUrl = await listenForCallback(listener, settings);
  const state = randomUUID();
  const { promise: callback, resolve: arrive } = deferred<URLSearchParams>();
  /** Only an address with our `state` ends the wait. */
  const queryOf = (address = ""): URLSearchParams | undefined => {
    const query = new URLSearchParams(/\?([^#\s"'>]*)/.exec(address)?.[1]);
    return query.get("state") === state ? query : undefined;
  };
  listener.on("request", (request, response) => {
    const query = queryOf(request.url);
    response.writeHead(query ? 200 : 400, { "content-type": "text/plain" });
    if (query) response.end("You can close this page and return to the terminal.\n", () => arrive(query));
    else response.end("This is not the login that mcpsh is waiting for.\n");
  });
  const finish = (address: string): boolean => {
    const query = queryOf(address);
    // The login page's own address has the state too.
    const isCallback = query !== undefined && (query.has("code") || query.has("error"));
    if (isCallback) arrive(query);
    return isCallback;
  };

  const old = readGrant(server);
  const challenge = { ...old.challenge, scope: computeScopeUnion(old.tokens?.scope, old.challenge?.scope) };
  const grant: Grant = { loginId: randomUUID() };
  const visit = async (url: URL): Promise<void> => {
    // The address comes from the server, and the system would open any kind with some program.
    if (!/^https?:$/.test(url.protocol)) throw new Error("its login page is not an HTTP address");
    if (settings.audiences?.length) url.searchParams.set("audience", settings.audiences.join(" "));
    await open(url, finish);
  };
  const provider = grantProvider(grant, settings, { redirectUrl, state, open: visit });
  await authorize(provider, server, challenge);
  const query = await pTimeout(callback, { milliseconds: patienceMs, message: "no one logged in within 5 minutes" });
  const authorizationCode = query.get("code");
  if (!authorizationCode) throw new Error(`the login was refused (${query.get("error")?.replace(/\W/g, "")})`);
  // Endpoints from the config have no issuer to compare with. They are fixed, so no other server can pose as theirs.
  const hasIssuer = settings.issuer || !(settings.authorizationUrl && settings.tokenUrl);
  const iss = (hasIssuer && query.get("iss")) || undefined;
  await authorize(provider, server, challenge, { authorizationCode, iss });
  return grant;
}

/** Logs the user in, with the scopes that the server last asked for. The earlier tokens stay until it succeeds. */
export async function logIn(config: HttpServer, open: OpenLoginPage): Promise<void> {
  const secrets = new Secrets();
  const listener = createServer();
  try {
    const server = resolveServer(config, secrets) as HttpServer;
    const grant = await obtainGrant(server, listener, open);
    await updateGrant(server, (stored) => Object.assign(stored, grant));
  } catch (error) {
    throw new Error(secrets.hideAll(explain(error).message));
  } finally {
    listener.close();
    listener.closeAllConnections();
  }
}

/** Deletes the saved tokens, and has the authorization server revoke them if it can. */
export async function logOut(config: HttpServer): Promise<"none" | "deleted" | "revoked"> {
  const server = resolveServer(config, new Secrets()) as HttpServer;
  if (!readGrant(server).tokens) return "none";
  let old: Grant = {};
  await updateGrant(server, (grant) => {
    old = { ...grant };
    for (const key of Object.keys(grant)) delete grant[key as keyof Grant];
  });
  return (await revoke(old, server.oauth || {}).catch(() => false)) ? "revoked" : "deleted";
}

async function revoke({ tokens, client, discovery }: Grant, settings: OAuthSettings): Promise<boolean> {
  const { revocation_endpoint: endpoint } = (discovery?.authorizationServerMetadata ?? {}) as Record<string, unknown>;
  if (!tokens || typeof endpoint !== "string") return false;
  const { clientId = client?.client_id ?? "", clientSecret = client?.client_secret } = settings;
  const form = { token: tokens.refresh_token ?? tokens.access_token, client_id: clientId };
  const body = new URLSearchParams({ ...form, ...(clientSecret && { client_secret: clientSecret }) });
  const signal = AbortSignal.timeout(revocationMs);
  return (await httpFetch(endpoint, { method: "POST", body, redirect: "error", signal })).ok;
}
