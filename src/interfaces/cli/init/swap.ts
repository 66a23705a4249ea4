import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { JsonObject } from "../../../bash/text/json.js";
import { fieldsOf } from "../../../bash/text/json.js";
import { referencesIn } from "../../../tools/sources/variables.js";
import { type Launch, ownName, type SwapNeeds } from "../../config/clients/client.js";
import { merged, namesAt } from "../../config/clients/entries.js";
import { entriesOf, serversOf } from "../../config/clients/setup.js";
import type { Edit } from "../../config/edit/edit.js";
import { servesFile } from "../../config/own-entry.js";
import { parseServers } from "../../config/server-entry.js";
import type { Batch } from "./batches.js";

/** How to start mcpsh on the config at `target`, of which `settings` is the part that it will use. */
export function launchOf(target: string, settings: unknown[], section?: string): Launch {
  const { variables, inputs } = referencesIn(settings);
  const { MCPSH_HOME } = process.env;
  return {
    // Desktop clients start servers without the shell's PATH.
    command: process.execPath,
    args: [realpathSync(process.argv[1] as string), "serve", "--config", target],
    env: { ...(section && { MCPSH_CLIENT: section }), ...(MCPSH_HOME && { MCPSH_HOME: resolve(MCPSH_HOME) }) },
    variables: [...new Set([...variables, ...settings.flatMap((server) => namesAt(server, "inheritEnv"))])],
    inputs: [...new Set(inputs)],
  };
}

/** Whether the file already starts mcpsh on another config, whose servers a new entry would take away. */
export function servesAnother({ setup, layer }: Batch, target: string): boolean {
  const entry = entriesOf(layer)[ownName];
  if (entry === undefined) return false;
  const server = parseServers({ entry: setup.client.entry(fieldsOf(entry), layer, setup.layers) }, true).entry;
  return !server || !servesFile(server, target);
}

export function wasSwapped(batch: Batch, target: string): boolean {
  return (
    JSON.stringify(entriesOf(batch.layer)[ownName] ?? {}).includes("MCPSH_CLIENT") && !servesAnother(batch, target)
  );
}

/** The other changes that the batch's client needs. `allowedBefore`: an earlier `init` imported an `allow` from it. */
export function swapNeedsOf(batch: Batch, all: Batch[], allowedBefore: boolean): SwapNeeds {
  const { client, permissions } = batch.setup;
  const peers = all.filter(({ setup }) => setup.client === client);
  const asks = permissions.asks ?? [];
  const allowsSome =
    allowedBefore ||
    peers.some(({ servers }) => servers.some(({ allow }) => allow.length > 0)) ||
    serversOf(batch.here).some(
      ({ name, allow }) => allow.length > 0 && batch.servers.some((entry) => entry.name === name),
    );
  const approved = batch.servers.some(({ standing }) => standing === "approved") && batch.layer.folder !== undefined;
  return client.swapNeeds?.({ layer: batch.layer, approved, allowsSome, asks }, batch.here.layers) ?? {};
}

/** Takes the batch's servers out of the client's files, and puts in our entry or brings it up to date. */
export function swapEdits({ setup, layer, servers }: Batch, launch: Launch): Edit[] {
  const { command, args, env } = launch;
  const entry: JsonObject = setup.client.ownEntry?.(launch) ?? { command, args, env };
  const removals = servers.flatMap(({ name, layers }) =>
    layers
      .filter(({ folder }) => Boolean(folder) === Boolean(layer.folder))
      .map(({ path, key }) => ({ path, key: [...key, name] })),
  );
  const value = merged([fieldsOf(entriesOf(layer)[ownName]), entry]);
  return [{ path: layer.path, key: [...layer.key, ownName], value }, ...removals];
}
