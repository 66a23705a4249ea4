import { existsSync } from "node:fs";
import { messageOf } from "../../../bash/runtime/errors.js";
import { groupBy } from "../../../bash/text/grouping.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import { isAivax } from "../../config/aivax.js";
import { type Client, type Layer, ownName } from "../../config/clients/client.js";
import { clientOf, clients, otherClient } from "../../config/clients/index.js";
import {
  type ClientServerEntry,
  entriesOf,
  readSetup,
  type Setup,
  serversOf,
  setupAround,
} from "../../config/clients/setup.js";
import { covers } from "../../config/clients/wildcards.js";
import { readDocument } from "../../config/document.js";
import { inFile } from "../../config/errors.js";
import { loadFile } from "../../config/load.js";
import { isMcpsh } from "../../config/own-entry.js";
import { sectionKey } from "../../config/sections.js";

/** The servers that mcpsh takes from one place in a client's files. */
export interface Batch {
  setup: Setup;
  /** The client's setup in the current folder, which `setup` is not for the user's servers in a swap. */
  here: Setup;
  layer: Layer;
  /** Its section of the config's `clients`. */
  section: string;
  servers: ClientServerEntry[];
  /** Those that it does not take, each with the reason. */
  left: Map<string, string>;
  /** Whether the user asked for this file by name. */
  named: boolean;
}

/** Takes servers out of a batch for any reason that the test gives. */
export function leave(batch: Batch, test: (entry: ClientServerEntry) => string | false | undefined): void {
  for (const entry of batch.servers) {
    const reason = test(entry);
    if (reason) batch.left.set(entry.name, reason);
  }
  batch.servers = batch.servers.filter(({ name }) => !batch.left.has(name));
}

function batchesOf(setup: Setup, named?: string, here = setup): Batch[] {
  const byLayer = groupBy(serversOf(setup, named), ({ layer }) => [String(setup.layers.indexOf(layer))]);
  return setup.layers.flatMap((layer, index) => {
    const servers = byLayer.get(String(index));
    if (!servers) return [];
    const section = sectionKey(setup.client.id, layer.folder);
    const others = servers.filter(({ server }) => !isMcpsh(server));
    const batch = { setup, here, layer, section, servers: others, left: new Map(), named: named !== undefined };
    leave(batch, ({ server }) => "unusable" in server && server.unusable);
    return batch;
  });
}

/** For a swap, the user's servers are read apart from this project, whose rules must not follow them elsewhere. */
async function batchesIn(here: Setup, isSwapping: boolean, named?: string): Promise<Batch[]> {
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

function isLooser(one: ServerConfig, { includeTools, excludeTools = [] }: ServerConfig): boolean {
  const within = (inner: string[], outer: string[]): boolean =>
    inner.every((tools) => outer.some((wide) => covers(wide, tools)));
  return !within(one.includeTools ?? ["*"], includeTools ?? ["*"]) || !within(excludeTools, one.excludeTools ?? []);
}

/** Why a server must stay in the client's file, where the client's own rules go on deciding. */
function obstacleTo(
  { name, server, layer, layers, inexact }: ClientServerEntry,
  batch: Batch,
  all: Batch[],
): string | undefined {
  const { client, permissions } = batch.here;
  if (layer.managed) return "an administrator set it";
  if (inexact.length > 0) return `mcpsh cannot carry over ${inexact.join("; ")}`;
  if (!layer.folder && JSON.stringify(entriesOf(layer)[name]).includes("${workspace")) {
    return `only ${client.name} knows its workspace folder`;
  }
  const inProject = serversOf(batch.here).find(
    (entry) => entry.name === name && entry.layer.path === layer.path,
  )?.server;
  if (inProject && isLooser(inProject, server)) return "this project allows tools that your own settings deny";
  const isTaken = (other: Layer): boolean =>
    all.some(
      ({ layer, servers }) =>
        !layer.folder && layer.path === other.path && servers.some((entry) => entry.name === name),
    );
  const goesToo = (other: Layer): boolean =>
    Boolean(other.folder) === Boolean(layer.folder)
      ? other === layer || (!other.managed && !!client.mergesEntries)
      : isTaken(other);
  const remaining = layers.find((other) => !goesToo(other));
  return remaining ? `${remaining.path} has an entry of the same name` : permissions.obstacle?.(name);
}

/** Leaves in the clients' files the servers that would not work, or not be stopped, as they do now. */
export function leaveDirect(batches: Batch[]): void {
  for (const batch of batches) {
    const isOursTaken = batch.left.has(ownName) || batch.servers.some(({ name }) => name === ownName);
    leave(batch, (entry) => (isOursTaken ? "another server is named mcpsh" : obstacleTo(entry, batch, batches)));
  }
  for (const batch of batches) {
    // One entry starts all of a project's servers, so approving it must not approve any for the first time.
    const peers = batches.filter(({ setup, layer }) => setup.client === batch.setup.client && layer.folder);
    const isApproved = peers.some(({ servers }) => servers.some(({ standing }) => standing === "approved"));
    const hasEntry = batch.setup.layers.some((layer) => layer.folder && ownName in entriesOf(layer));
    leave(
      batch,
      ({ standing }) =>
        standing === "unapproved" && (isApproved || hasEntry) && `it is not approved in ${batch.setup.client.name}`,
    );
  }
}
