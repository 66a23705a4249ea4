import { isIP, isIPv6 } from "node:net";
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from "@modelcontextprotocol/server";
import type { Caller } from "../../../tools/policy/control.js";
import { ConfigError } from "../../config/errors.js";
import type { GatewaySettings } from "../../config/gateway-schema.js";
import type { Config } from "../../config/schema.js";
import { HttpRefusal } from "../limits/refusal.js";
import { type Verify, verifierFor } from "./tokens.js";

export const metadataPath = "/.well-known/oauth-protected-resource";

/** An address as a URL has it. */
export function hostnameOf(address: string): string {
  return isIPv6(address) ? `[${address}]` : address;
}

/** Checks each request's Host, Origin and bearer token. */
export class Authenticator {
  /** The web pages that may call, beside those on loopback. */
  readonly origins: string[];
  private readonly hosts: string[];
  private config: Config;
  private readonly publicUrl: string | undefined;
  private verify: Verify | undefined;

  static async open(config: Config, settings: GatewaySettings): Promise<Authenticator> {
    const { host } = settings;
    const isLoopback = host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
    if (!config.auth && (!isLoopback || settings.publicUrl)) {
      const exposure = isLoopback ? "gateway.publicUrl" : `serving on ${host}`;
      throw new ConfigError(`${exposure} needs "auth" in the config, or anyone who reaches it could run every tool.`);
    }
    return new Authenticator(config, settings, config.auth && (await verifierFor(config.auth)));
  }

  private constructor(config: Config, settings: GatewaySettings, verify: Verify | undefined) {
    const { host, publicUrl, allowedHosts, allowedOrigins } = settings;
    const published = publicUrl ? [new URL(publicUrl).hostname] : [];
    this.hosts = [...localhostAllowedHostnames(), hostnameOf(host), ...published, ...allowedHosts];
    this.origins = allowedOrigins.map((origin) => new URL(origin).origin);
    this.config = config;
    this.publicUrl = publicUrl;
    this.verify = verify;
  }

  /** Loads a changed config's tokens, and gives the function that applies them. If loading fails, nothing changes. */
  async prepare(config: Config): Promise<() => void> {
    const verify = config.auth && this.verify && (await verifierFor(config.auth));
    return () => {
      if (!verify) return;
      this.config = config;
      this.verify = verify;
    };
  }

  /** Keeps out web pages, whether they call across origins or by rebinding their own name. */
  checkAddress(headers: Headers): void {
    if (!validateHostHeader(headers.get("host"), this.hosts).ok) {
      throw new HttpRefusal(403, "this Host is not allowed. Set gateway.publicUrl or gateway.allowedHosts.");
    }
    const origin = headers.get("origin") ?? "";
    if (!this.origins.includes(origin) && !validateOriginHeader(origin, localhostAllowedHostnames()).ok) {
      throw new HttpRefusal(403, "this Origin is not allowed. Add it to gateway.allowedOrigins.");
    }
  }

  /** Without `auth` there is one caller, with no name. */
  async identify(request: Request): Promise<Caller | undefined> {
    if (!this.verify) return undefined;
    const [, token] = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
    const caller = token && (await this.verify(token));
    if (caller) return caller;
    const { origin, pathname } = this.resourceOf(request);
    const metadata = `resource_metadata="${origin}${metadataPath}${pathname.replace(/\/$/, "")}"`;
    const message = token ? "the token is not valid, or has expired." : "send a token as: Authorization: Bearer TOKEN";
    throw new HttpRefusal(401, message, {
      "www-authenticate": `Bearer ${token ? 'error="invalid_token", ' : ""}${metadata}`,
    });
  }

  /** The protected resource metadata (RFC 9728), which tells clients where to get a token. */
  metadata(request: Request): object {
    const { auth, scopes } = this.config;
    if (!auth) throw new HttpRefusal(404, "this gateway needs no token.");
    return {
      resource: this.resourceOf(request).href,
      authorization_servers: auth.jwt && [auth.jwt.issuer],
      scopes_supported: scopes && Object.keys(scopes),
      bearer_methods_supported: ["header"],
    };
  }

  private resourceOf(request: Request): URL {
    return new URL(this.publicUrl ?? "/mcp", request.url);
  }
}
