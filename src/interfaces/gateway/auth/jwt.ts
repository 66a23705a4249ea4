import { createRemoteJWKSet, customFetch, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from "jose";
import { isObject } from "../../../bash/text/json.js";
import type { Caller } from "../../../tools/policy/control.js";
import { httpFetch } from "../../../tools/protocol/http.js";
import type { AuthSettings } from "../../config/gateway-schema.js";
import { tryLater } from "../limits/refusal.js";

type JwtSettings = NonNullable<AuthSettings["jwt"]>;

const discoveryMs = 5000;
/** The errors that mean a bad token. Any other means that the keys could not be fetched. */
const tokenFaults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];

export function jwtVerifier(settings: JwtSettings): (token: string) => Promise<Caller | undefined> {
  const { issuer, audience } = settings;
  let keySet: Promise<JWTVerifyGetKey> | undefined;
  const keyFor: JWTVerifyGetKey = async (header, token) => {
    keySet ??= findKeys(settings).catch((error: unknown) => {
      keySet = undefined;
      throw error;
    });
    try {
      return await (await keySet)(header, token);
    } catch (error) {
      if (tokenFaults.some((fault) => error instanceof fault)) throw error;
      const refusal = tryLater(503, "the token cannot be checked, because its issuer's keys could not be fetched", 5);
      throw Object.assign(refusal, { cause: error });
    }
  };
  return async (token) => {
    try {
      const { payload } = await jwtVerify(token, keyFor, { issuer, audience, requiredClaims: ["exp"] });
      const { sub: subject } = payload;
      return subject && typeof subject === "string" ? { subject, scopes: scopesOf(payload) } : undefined;
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  };
}

function keysAt(url: string): JWTVerifyGetKey {
  return createRemoteJWKSet(new URL(url), { [customFetch]: httpFetch });
}

async function findKeys({ issuer, jwksUrl }: JwtSettings): Promise<JWTVerifyGetKey> {
  if (jwksUrl) return keysAt(jwksUrl);
  // Not the SDK's discovery, which refuses an issuer that only signs tokens and has no login page.
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  for (const place of [`${path}/.well-known/openid-configuration`, `/.well-known/oauth-authorization-server${path}`]) {
    const response = await httpFetch(origin + place, { signal: AbortSignal.timeout(discoveryMs) });
    const metadata: unknown = await response.json().catch(() => undefined);
    if (response.ok && isObject(metadata) && metadata.issuer === issuer && typeof metadata.jwks_uri === "string")
      return keysAt(metadata.jwks_uri);
  }
  throw new Error(
    "auth.jwt.issuer publishes no metadata with exactly that issuer and a jwks_uri. Set auth.jwt.jwksUrl",
  );
}

/** `scope` is the standard claim. Entra and Okta use `scp`. */
function scopesOf({ scope, scp }: JWTPayload): string[] {
  return [scope ?? scp].flat().flatMap((names) => (typeof names === "string" ? names.split(" ").filter(Boolean) : []));
}
