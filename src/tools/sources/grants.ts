import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from "@modelcontextprotocol/client";
import { userPaths } from "./paths.js";
import { fileFor, makeFolderFor, readStored, writeStored } from "./private-files.js";
import type { HttpServer } from "./server-config.js";

/** What a server asked for when it refused us. */
export interface Challenge {
  scope?: string;
  resourceMetadataUrl?: string;
}

/** What is kept on disk for one OAuth server. */
export interface Grant {
  /** New at each login, which may be to another account. */
  loginId?: string;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
  discovery?: OAuthDiscoveryState;
  challenge?: Challenge;
}

function grantFile({ url, oauth }: HttpServer): string {
  return fileFor(userPaths().tokens, [url, oauth ? oauth.clientId : undefined]);
}

export function readGrant(server: HttpServer): Grant {
  return readStored<Grant>(grantFile(server)) ?? {};
}

/** Changes the grant under a lock: a refresh token may work only once, and other processes hold it too. */
export async function updateGrant(server: HttpServer, change: (grant: Grant) => unknown): Promise<Grant> {
  const { lock } = await import("proper-lockfile");
  const file = grantFile(server);
  await makeFolderFor(file);
  const release = await lock(file, {
    realpath: false,
    retries: { retries: 300, minTimeout: 20, maxTimeout: 100 },
    // The default throws from a timer, which would end the host process.
    onCompromised: () => {},
  });
  try {
    const grant = readGrant(server);
    await change(grant);
    await writeStored(file, grant);
    return grant;
  } finally {
    await release();
  }
}
