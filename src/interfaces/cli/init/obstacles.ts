import { quoteIfNeeded } from "../../../bash/text/quote.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import { type Layer, ownName } from "../../config/clients/client.js";
import { changesNothing } from "../../config/clients/entries.js";
import { isInside } from "../../config/clients/files.js";
import { type ClientServerEntry, entriesOf, serversOf } from "../../config/clients/setup.js";
import { covers } from "../../config/clients/wildcards.js";
import { type Batch, exclude } from "./batches.js";
import type { StartResults } from "./survey.js";
import { servesAnother } from "./swap.js";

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
  const inProject = serversOf(batch.here).find((entry) => entry.name === name && entry.layer.path === layer.path);
  const amending = inProject?.layers.find(
    (other) => other.folder && !layer.folder && !changesNothing(entriesOf(other)[name]),
  );
  if (amending) return `${amending.path} changes its entry`;
  if (inProject && isLooser(inProject.server, server)) return "this project allows tools that your own settings deny";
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

/**
 * A file of higher precedence for an outer folder. Its entry for mcpsh would replace the batch's, and lack its servers.
 */
function overridingLayer({ setup: { layers }, layer }: Batch, peers: Batch[]): Layer | undefined {
  const startsMcpsh = (other: Layer): boolean =>
    ownName in entriesOf(other) || peers.some((peer) => peer.layer === other && peer.servers.length > 0);
  return layers
    .slice(layers.indexOf(layer) + 1)
    .find((other) => layer.folder && other.folder && !isInside(other.folder, layer.folder) && startsMcpsh(other));
}

/** Leaves a server in its client's file if behind mcpsh it would not work, or would lose a restriction. */
export function excludeUnsupported(batches: Batch[], findings: StartResults, target: string): void {
  for (const batch of batches) {
    exclude(batch, () => servesAnother(batch, target) && "the entry named mcpsh there is for something else");
    // The client keeps its logins to itself.
    const login = (name: string): string =>
      `mcpsh login ${quoteIfNeeded(name)} --config ${quoteIfNeeded(batch.layer.path)}`;
    exclude(
      batch,
      (entry) => findings.get(entry)?.failure?.includes("mcpsh login") && `run ${login(entry.name)}, then this again`,
    );
    exclude(batch, (entry) => obstacleTo(entry, batch, batches));
  }
  for (const batch of batches) {
    const peers = batches.filter(({ setup, layer }) => setup.client === batch.setup.client && layer.folder);
    const stronger = overridingLayer(batch, peers);
    exclude(batch, () => stronger && `the entry for mcpsh in ${stronger.path} would replace the one here`);
    // One entry starts all of a project's servers, so approving it must not approve any for the first time.
    const isApproved = peers.some(({ servers }) => servers.some(({ standing }) => standing === "approved"));
    const hasEntry = batch.setup.layers.some((layer) => layer.folder && ownName in entriesOf(layer));
    exclude(
      batch,
      ({ standing }) =>
        standing === "unapproved" && (isApproved || hasEntry) && `it is not approved in ${batch.setup.client.name}`,
    );
  }
}
