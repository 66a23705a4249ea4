import {
  type AuthProvider,
  auth,
  ClientCredentialsProvider,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  InsufficientScopeError,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  PrivateKeyJwtProvider,
} from "@modelcontextprotocol/client";
import { messageOf } from "../../bash/runtime/errors.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { RelayedError } from "../protocol/errors.js";
import { httpFetch } from "../protocol/http.js";
import { SourceError } from "../protocol/source.js";
import { httpStatusOf } from "./failures.js";
import { type Challenge, type Grant, readGrant, updateGrant } from "./grants.js";
import type { LinkContext } from "./link.js";
import type { HttpServer, OAuthSettings } from "./server-config.js";

const authTimeoutMs = 20_000;
const silent = { warn: (): void => {} };

/** The part of a login that needs a person. */
export interface BrowserStep {
  redirectUrl: string;
  state: string;
  open(url: URL): void | Promise<void>;
}

function configuredDiscovery(settings: OAuthSettings): OAuthDiscoveryState | undefined {
  const { authorizationUrl, tokenUrl, registrationUrl } = settings;
  if (!authorizationUrl || !tokenUrl) return undefined;
  const { issuer = new URL(authorizationUrl).origin } = settings;
  return {
    authorizationServerUrl: issuer,
    authorizationServerMetadata: {
      issuer,
      authorization_endpoint: authorizationUrl,
      token_endpoint: tokenUrl,
      registration_endpoint: registrationUrl,
      response_types_supported: ["code"],
      // Clients that have these keys, such as Gemini CLI, send the secret in the body.
      token_endpoint_auth_methods_supported: ["client_secret_post", "none"],
    },
  };
}

/** Lets the SDK read and change a grant in memory. The caller decides whether to keep it. */
export function grantProvider(grant: Grant, settings: OAuthSettings, browser: BrowserStep): OAuthClientProvider {
  const { clientId, clientSecret, issuer, clientMetadataUrl, resource } = settings;
  let verifier = "";
  return {
    sdkLogger: silent,
    redirectUrl: browser.redirectUrl,
    clientMetadataUrl,
    clientMetadata: { client_name: "mcpsh", redirect_uris: [browser.redirectUrl], token_endpoint_auth_method: "none" },
    state: () => browser.state,
    redirectToAuthorization: browser.open,
    clientInformation: () => (clientId ? { client_id: clientId, client_secret: clientSecret, issuer } : grant.client),
    ...(!clientId && { saveClientInformation: (client) => void Object.assign(grant, { client }) }),
    tokens: () => grant.tokens,
    saveTokens: (tokens) => void Object.assign(grant, { tokens }),
    discoveryState: () => grant.discovery ?? configuredDiscovery(settings),
    saveDiscoveryState: (discovery) => void Object.assign(grant, { discovery }),
    // As a string, it is sent as written. A URL would gain a slash.
    ...(resource && { validateResourceURL: async () => resource as unknown as URL }),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => {
      verifier = value;
    },
  };
}

/** Runs one step of the SDK's flow. Its requests carry none of the source's headers, which are for the server alone. */
export function authorize(
  provider: OAuthClientProvider,
  server: HttpServer,
  { scope, resourceMetadataUrl }: Challenge,
  callback?: { authorizationCode: string; iss?: string },
): Promise<unknown> {
  const settings = server.oauth || {};
  return auth(provider, {
    serverUrl: server.url,
    scope: computeScopeUnion(settings.scopes?.join(" "), scope),
    resourceMetadataUrl: resourceMetadataUrl ? new URL(resourceMetadataUrl) : undefined,
    fetchFn: (url, init) => httpFetch(url, { ...init, signal: AbortSignal.timeout(authTimeoutMs) }),
    skipIssuerMetadataValidation: settings.skipIssuerCheck,
    ...callback,
  });
}

function serviceProvider(settings: OAuthSettings): OAuthClientProvider {
  const { clientId = "", clientSecret = "", privateKey, algorithm = "RS256", issuer } = settings;
  const common = { clientId, expectedIssuer: issuer, logger: silent };
  if (privateKey) return new PrivateKeyJwtProvider({ ...common, privateKey, algorithm });
  return new ClientCredentialsProvider({ ...common, clientSecret });
}

/** Supplies a connection's access token and renews it. It never opens a browser: that is for `mcpsh login`. */
export class Authorizer implements AuthProvider {
  private readonly server: HttpServer;
  private readonly settings: OAuthSettings;
  private readonly context: LinkContext;
  private readonly service: OAuthClientProvider | undefined;
  private accessToken: string | undefined;
  private renewal: Promise<void> | undefined;

  constructor(server: HttpServer, context: LinkContext) {
    this.server = server;
    this.settings = server.oauth || {};
    this.context = context;
    if (this.settings.grant === "client_credentials") this.service = serviceProvider(this.settings);
    else this.use(readGrant(server).tokens?.access_token);
    // A refresh that is cut short would lose the only valid refresh token.
    context.onClose(() => this.renewal);
  }

  async token(): Promise<string | undefined> {
    return this.accessToken;
  }

  onUnauthorized({ response }: { response: Response }): Promise<void> {
    const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
    this.renewal ??= this.renew({ scope, resourceMetadataUrl: resourceMetadataUrl?.href }).finally(() => {
      this.renewal = undefined;
    });
    return this.renewal;
  }

  /** Explains a refusal, and notes a missing scope for the next login to ask for. */
  async diagnose(error: unknown): Promise<SourceError | undefined> {
    if (this.service) return undefined;
    if (httpStatusOf(error) === 401) return this.needsLogin("not authorized (HTTP 401)");
    if (!(error instanceof InsufficientScopeError)) return undefined;
    const grant = await updateGrant(this.server, (grant) => {
      const scope = computeScopeUnion(grant.tokens?.scope, grant.challenge?.scope, error.requiredScope);
      const resourceMetadataUrl = error.resourceMetadataUrl?.href ?? grant.challenge?.resourceMetadataUrl;
      grant.challenge = { scope, resourceMetadataUrl };
    });
    this.use(grant.tokens?.access_token);
    return this.needsLogin(`not authorized: it needs the scope ${error.requiredScope}`);
  }

  private use(token: string | undefined): void {
    this.accessToken = token;
    if (token) this.context.secrets.add("token", token);
  }

  private needsLogin(cause: string): SourceError {
    // The address is not shown, since it may hold a key.
    const source = this.server.isFromFlag ? "--url URL, with the same URL" : quoteIfNeeded(this.context.name);
    return new SourceError(cause, { sent: false, fix: `In a terminal, run: mcpsh login ${source}` });
  }

  private async renew(challenge: Challenge): Promise<void> {
    const refused = this.accessToken;
    try {
      if (this.service) await authorize(this.service, this.server, challenge);
      const tokens = this.service ? await this.service.tokens() : (await this.refresh(challenge, refused)).tokens;
      this.use(tokens?.access_token);
    } catch (error) {
      const fix = this.service ? 'Check its "oauth" settings.' : "Try again later.";
      throw new RelayedError(`could not get an access token: ${messageOf(error)}`, { sent: false, fix });
    }
    if (!this.accessToken) throw this.needsLogin("not authorized (HTTP 401)");
  }

  private refresh(challenge: Challenge, refused: string | undefined): Promise<Grant> {
    return updateGrant(this.server, async (grant) => {
      grant.challenge = { ...challenge, scope: computeScopeUnion(grant.challenge?.scope, challenge.scope) };
      // Another process has renewed it, or the person has logged in.
      if (grant.tokens?.access_token !== refused) return;
      if (!grant.tokens?.refresh_token) return void delete grant.tokens;
      // The SDK falls back to the browser if the refresh request fails. The refresh token is then still good, so it is
      // kept.
      const open = (): never => {
        throw new Error("the authorization server did not answer");
      };
      const provider = grantProvider(grant, this.settings, { redirectUrl: "http://127.0.0.1/", state: "", open });
      await authorize(provider, this.server, challenge).catch((error: unknown) => {
        if (!(error instanceof OAuthError && /^(invalid|unauthorized)_/.test(error.code))) throw error;
        delete grant.tokens;
      });
    });
  }
}
