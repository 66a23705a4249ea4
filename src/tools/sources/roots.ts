import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ServerConfig } from "./server-config.js";
import { withHome } from "./variables.js";

export interface Root {
  uri: string;
  name?: string;
}

/** Where a source gets the folders that it tells its server to work in. */
export interface RootsProvider {
  /** Whether there are roots, or a client that has them. A source waits for this before it lists or shakes hands. */
  readonly offered: boolean | Promise<boolean>;
  /** Called only if they are offered. It may wait for the client, and holds up nothing but calls. */
  list(): Promise<Root[]>;
  /** Returns the function that removes the listener. */
  onChange(listener: () => void): () => void;
}

function rootAt(path: string): Root {
  const folder = resolve(withHome(path));
  return { uri: pathToFileURL(folder).href, name: basename(folder) };
}

/** The client's roots, then those of the config. A borrowed client answers with its own. */
export function rootsFor(server: ServerConfig, client: RootsProvider | undefined): RootsProvider | undefined {
  if (server.roots === false || "client" in server) return undefined;
  const configured = (server.roots ?? []).map(rootAt);
  if (configured.length === 0) return client;
  return {
    offered: true,
    async list() {
      const given = (await client?.offered) ? await client?.list().catch(() => []) : [];
      return [...new Map([...(given ?? []), ...configured].map((root) => [root.uri, root])).values()];
    },
    onChange: (listener) => client?.onChange(listener) ?? (() => {}),
  };
}
