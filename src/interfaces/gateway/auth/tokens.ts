import { hash, timingSafeEqual } from "node:crypto";
import { shortList } from "../../../bash/text/prose.js";
import type { Caller } from "../../../tools/policy/control.js";
import type { AuthSettings } from "../../config/gateway-schema.js";

export type Verify = (token: string) => Promise<Caller | undefined>;

/** Gives the check of a bearer token: against the static tokens, then as a JWT. */
export async function verifierFor({ tokens = [], jwt }: AuthSettings): Promise<Verify> {
  const known = tokens.map(({ token, subject, scopes }) => ({ digest: digestOf(token), caller: { subject, scopes } }));
  const verifyJwt = jwt && (await import("./jwt.js")).jwtVerifier(jwt);
  return async (token) => {
    const digest = digestOf(token);
    // Every entry is compared, so that the response time does not reveal which one matched.
    const [match] = known.filter((entry) => timingSafeEqual(entry.digest, digest));
    return match?.caller ?? verifyJwt?.(token);
  };
}

const minTokenLength = 16;

/** A warning and not an error, since refusing a changed config would also keep its revoked tokens in force. */
export function shortTokenWarnings(auth: AuthSettings | undefined): string[] {
  const subjects = auth?.tokens?.flatMap(({ token, subject }) => (token.length < minTokenLength ? subject : [])) ?? [];
  if (subjects.length === 0) return [];
  const fault = `tokens of under ${minTokenLength} characters can be guessed: those of ${shortList(subjects)}`;
  return [`auth.tokens: ${fault}. Make each with: openssl rand -hex 32`];
}

/** Comparing digests of equal length keeps the response time from revealing a token's length. */
function digestOf(token: string): Buffer {
  return hash("sha256", token, "buffer");
}
