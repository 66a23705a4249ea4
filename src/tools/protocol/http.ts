import { BlockList, isIP } from "node:net";
import type { Dispatcher } from "undici";
import { SourceError } from "./source.js";

interface Route {
  /** The variables that it was made for. */
  key: string;
  dispatcher: Promise<Pick<Dispatcher, "dispatch">>;
}

const proxyFix = "Check HTTP_PROXY and HTTPS_PROXY, or name the host in NO_PROXY.";
let route: Route | undefined;

function proxyIn(variable: string): string {
  const value = (process.env[variable.toLowerCase()] || process.env[variable] || "").trim();
  // As for curl, `proxy:8080` means HTTP.
  const address = value === "" || value.includes("://") ? value : `http://${value}`;
  if (address === "" || URL.canParse(address)) return address;
  throw new SourceError(`${variable} is not an address`, { sent: false, fix: "Write it as http://host:port." });
}

/** Whether the origin is an IP address in a range of `NO_PROXY`, such as `10.0.0.0/8`. undici knows only hosts. */
function isInExemptRange(origin: string | URL): boolean {
  const host = new URL(origin).hostname.replace(/^\[|\]$/g, "");
  if (!isIP(host)) return false;
  const [family, maxBits] = isIP(host) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const ranges = new BlockList();
  const list = process.env.no_proxy ?? process.env.NO_PROXY ?? "";
  for (const [, address = "", bits] of list.matchAll(/([^\s,]+)\/(\d+)/g)) {
    if (isIP(address) === isIP(host) && Number(bits) <= maxBits) ranges.addSubnet(address, Number(bits), family);
  }
  return ranges.check(host, family);
}

async function dispatcherFor(httpProxy: string, httpsProxy: string): Route["dispatcher"] {
  const { EnvHttpProxyAgent, getGlobalDispatcher } = await import("undici");
  // Company proxies often allow a tunnel only to port 443, so plain HTTP is forwarded instead.
  const proxied = httpProxy || httpsProxy ? new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false }) : null;
  return {
    dispatch(options, handler) {
      const agent = proxied && !isInExemptRange(options.origin as string | URL) ? proxied : getGlobalDispatcher();
      // By default, 300 s of silence ends a request or a stream. Only a signal may do that.
      return agent.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
    },
  };
}

/** A failure at the proxy would otherwise read as the server's. */
function proxyFailure(error: unknown, proxies: string[]): SourceError | undefined {
  if (!(error instanceof Error)) return undefined;
  const { message, cause, port, hostname, errors } = error as Error & { port?: number; hostname?: string; errors?: [] };
  const status = /^Proxy .*\((\d+)\)/.exec(message)?.[1];
  const isAtProxy = proxies.some((proxy) => {
    const url = URL.canParse(proxy) ? new URL(proxy) : undefined;
    return url && (hostname === url.hostname || (port !== undefined && `${port}` === url.port));
  });
  if (!status && !isAtProxy) return proxyFailure(cause ?? errors?.at(0), proxies);
  const reason = status ? `the proxy refused the request (HTTP ${status})` : "the proxy cannot be reached";
  return new SourceError(reason, { sent: false, fix: proxyFix });
}

/** The `fetch` for every request that we make: it honours the proxy variables, and has no time limit of its own. */
export async function httpFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const proxies: [string, string] = [proxyIn("HTTP_PROXY"), proxyIn("HTTPS_PROXY")];
  const key = proxies.join(" ");
  if (route?.key !== key) route = { key, dispatcher: dispatcherFor(...proxies) };
  const dispatcher = await route.dispatcher;
  try {
    return await fetch(url, { ...init, dispatcher } as RequestInit);
  } catch (error) {
    throw proxyFailure(error, proxies) ?? error;
  }
}
