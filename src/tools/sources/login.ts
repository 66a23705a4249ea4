import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { computeScopeUnion } from "@modelcontextprotocol/client";
import pTimeout from "p-timeout";
import { explain } from "./failures.js";
import { type Grant, readGrant, updateGrant } from "./grants.js";
import { authorize, grantProvider } from "./oauth.js";
import { resolveServer } from "./resolve-server.js";
import { Secrets } from "./secrets.js";
import type { HttpServer } from "./server-config.js";

const patienceMs = 5 * 60 * 1000;

/** The query of the first request that carries our `state`. Any other is refused, and the wait goes on. */
function callbackTo(listener: Server, state: string): Promise<URLSearchParams> {
  return new Promise((resolve) => {
    listener.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
      const isOurs = query.get("state") === state;
      response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain" });
      if (isOurs) response.end("You can close this page and return to the terminal.\n", () => resolve(query));
      else response.end("This is not the login that mcpsh is waiting for.\n");
    });
  });
}

async function obtainGrant(server: HttpServer, listener: Server, open: (url: URL) => unknown): Promise<Grant> {
  const settings = server.oauth || {};
  await once(listener.listen(settings.callbackPort ?? 0, "127.0.0.1"), "listening");
  // A fixed port belongs to a client registered beforehand, and other programs register it under this name.
  const host = settings.callbackPort ? "localhost" : "127.0.0.1";
  const redirectUrl = `http://${host}:${(listener.address() as AddressInfo).port}/callback`;
  const state = randomUUID();
  const callback = callbackTo(listener, state);

  const old = readGrant(server);
  const challenge = { ...old.challenge, scope: computeScopeUnion(old.tokens?.scope, old.challenge?.scope) };
  const grant: Grant = { loginId: randomUUID() };
  const visit = async (url: URL): Promise<void> => {
    // The address comes from the server, and the system would open any kind with some program.
    if (!/^https?:$/.test(url.protocol)) throw new Error("its login page is not an HTTP address");
    await open(url);
  };
  const provider = grantProvider(grant, settings, { redirectUrl, state, open: visit });
  await authorize(provider, server, challenge);
  const query = await pTimeout(callback, { milliseconds: patienceMs, message: "no one logged in within 5 minutes" });
  const authorizationCode = query.get("code");
  if (!authorizationCode) throw new Error(`the login was refused (${query.get("error")?.replace(/\W/g, "")})`);
  await authorize(provider, server, challenge, { authorizationCode, iss: query.get("iss") ?? undefined });
  return grant;
}

/** Has a person authorize us, for what the server last asked. Earlier tokens stay until it succeeds. */
export async function logIn(config: HttpServer, open: (url: URL) => unknown): Promise<void> {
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
