import { existsSync } from "node:fs";
import { messageOf } from "../../../bash/runtime/errors.js";
import { groupBy } from "../../../bash/text/grouping.js";
import { isAivax } from "../../config/aivax.js";
import type { Client, Layer } from "../../config/clients/client.js";
import { clientOf, clients, otherClient } from "../../config/clients/index.js";
import {
  type ClientServerEntry,
  type ClientSetup,
  readSetup,
  serversOf,
  setupAround,
} from "../../config/clients/setup.js";
import { readDocument } from "../../config/document.js";
import { inFile } from "../../config/errors.js";
import { loadFile } from "../../config/load.js";
import { isMcpsh } from "../../config/own-entry.js";
import { sectionKey } from "../../config/sections.js";

/** The servers that `init` imports from one place in a client's files. */
export interface Batch {
  setup: ClientSetup;
  /**
   * The client's setup in the current folder. With `--apply`, `setup` for the user's own servers leaves the project
   * out.
   */
  here: ClientSetup;
  layer: Layer;
  /** Its section of the config's `clients`. */
  section: string;
  servers: ClientServerEntry[];
  /** The servers that are not imported, each with the reason. */
  left: Map<string, string>;
  /** Whether the user asked for this file by name. */
  named: boolean;
}

/** Moves servers to the batch's `left`, for any reason that `test` gives. */
export function exclude(batch: Batch, test: (entry: ClientServerEntry) => string | false | undefined): void {
  for (const entry of batch.servers) {
    const reason = test(entry);
    if (reason) batch.left.set(entry.name, reason);
  }
  batch.servers = batch.servers.filter(({ name }) => !batch.left.has(name));
}

function batchesOf(setup: ClientSetup, named?: string, here = setup): Batch[] {
  const byLayer = groupBy(serversOf(setup, named), ({ layer }) => [String(setup.layers.indexOf(layer))]);
  return setup.layers.flatMap((layer, index) => {
    const servers = byLayer.get(String(index));
    if (!servers) return [];
    const section = sectionKey(setup.client.id, layer.folder);
    const others = servers.filter(({ server }) => !isMcpsh(server));
    const batch = { setup, here, layer, section, servers: others, left: new Map(), named: named !== undefined };
    exclude(batch, ({ server }) => "unusable" in server && server.unusable);
    return batch;
  });
}

/** With `--apply`, the user's servers are read without this project's rules, which must not apply in other folders. */
async function batchesIn(here: ClientSetup, isSwapping: boolean, named?: string): Promise<Batch[]> {
  const batches = batchesOf(here, named);
  if (!isSwapping) return batches;
  const everywhere = batchesOf(await readSetup(here.client, undefined), named, here);
  return [...everywhere, ...batches.filter(({ layer }) => layer.folder)];
}

/** The servers of the clients on this machine. A client with a file that cannot be read is skipped whole. */
export async function findBatches(isSwapping: boolean): Promise<{ batches: Batch[]; skipped: string[] }> {
  const found = { batches: [] as Batch[], skipped: [] as string[] };
  const read = async (client: Client): Promise<Batch[]> => {
    const isPresent = (await client.places(process.cwd())).some(({ path }) => existsSync(path));
    return isPresent ? batchesIn(await readSetup(client, process.cwd()), isSwapping) : [];
  };
  for (const client of clients) {
    try {
      found.batches.push(...(await read(client)));
    } catch (error) {
      found.skipped.push(`Skipped ${client.name}. ${messageOf(error)}`);
    }
  }
  return found;
}

/** The servers of a file that was asked for by name, which must load. */
export async function namedBatches(path: string, isSwapping: boolean): Promise<Batch[]> {
  const document = await inFile(path, () => readDocument(path));
  const setup = await setupAround(clientOf(document, path) ?? otherClient, path);
  if (!isAivax(document)) return batchesIn(setup, isSwapping, path);
  if (isSwapping) throw new Error(`${path} is a gateway's payload, and cannot start mcpsh. Leave out --apply.`);
  const { mcpServers } = await loadFile(path);
  const layers = setup.layers.map((layer) => ({ ...layer, key: ["mcpServers"], document: { mcpServers } }));
  return batchesOf({ ...setup, client: otherClient, layers }, path);
}
