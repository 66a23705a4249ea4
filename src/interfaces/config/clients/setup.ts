import { existsSync } from "node:fs";
import { fieldsOf, isObject, type JsonObject, valueAt } from "../../../bash/text/json.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import { ConfigError } from "../errors.js";
import { parseServers } from "../server-entry.js";
import { withFolder } from "../server-paths.js";
import type { Client, EntryTrust, Layer, Permissions, SettingsFile } from "./client.js";
import { isWhole, merged, turnsOff } from "./entries.js";
import { readSettings, workspaceOf } from "./files.js";
import { type Translation, translate } from "./translate.js";

/** A client's files, as it reads them in one folder. */
export interface ClientSetup {
  client: Client;
  layers: Layer[];
  permissions: Permissions;
}

/** A server that a client uses, under its rules. */
export interface ClientServerEntry extends Translation {
  name: string;
  /** The file of highest precedence that gives the server's command or URL. */
  layer: Layer;
  /** Every file that has an entry of this name. */
  layers: Layer[];
  standing: EntryTrust;
}

/**
 * Reads the client's files for the folder, or without one only the user's. If `named` is not among them, it is added
 * with the highest precedence.
 */
export async function readSetup(client: Client, folder: string | undefined, named?: string): Promise<ClientSetup> {
  // The user's own files come first, so in the home folder they are not taken for a project's.
  const places: SettingsFile[] = (await client.places(folder, named)).filter(
    (place, index, all) => place.key || all.findIndex(({ path }) => path === place.path) === index,
  );
  if (named && !places.some(({ path }) => path === named)) places.push({ path: named, folder: workspaceOf(named) });
  const read = async (place: SettingsFile): Promise<Layer> => {
    const document = await readSettings(place.path);
    return { key: client.keyOf?.(document) ?? ["mcpServers"], ...place, document };
  };
  const layers = await Promise.all(places.filter(({ path }) => existsSync(path)).map(read));
  return { client, layers, permissions: (await client.permissions?.(layers, folder)) ?? { rules: () => [] } };
}

/** The setup in which a named file takes effect: in its own project if it has one, else in the current folder. */
export async function setupAround(client: Client, path: string): Promise<ClientSetup> {
  const isUsers = (await client.places(undefined, path)).some((place) => place.path === path);
  return readSetup(client, isUsers ? process.cwd() : workspaceOf(path), path);
}

export function entriesOf({ document, key, path }: Layer): JsonObject {
  const entries = valueAt(document, key) ?? {};
  if (!isObject(entries)) throw new ConfigError(`${path}: ${key.join(".")}: must have a key for each server.`);
  // Beside servers at the top of a file, there may be other settings.
  return key.length > 0 ? entries : Object.fromEntries(Object.entries(entries).filter(([, entry]) => isWhole(entry)));
}

/**
 * The enabled servers. With `named`, only that file's. Other files can then only turn them off, because a server is a
 * program to start, and anyone may have written a file in the current folder.
 */
export function serversOf({ client, layers, permissions }: ClientSetup, named?: string): ClientServerEntry[] {
  const last = layers.findLastIndex(({ path }) => named === undefined || path === named);
  const own = layers.filter(({ path }) => named === undefined || path === named);
  return [...new Set(own.flatMap((layer) => Object.keys(entriesOf(layer))))].flatMap((name) => {
    const entryIn = (layer: Layer): JsonObject => fieldsOf(valueAt(entriesOf(layer), [name]));
    const trustIn = (layer: Layer): EntryTrust =>
      layer.folder ? permissions.standing?.(name, layer, entryIn(layer)) : "approved";
    const listing = layers.filter((layer) => Object.hasOwn(entriesOf(layer), name) && trustIn(layer) !== "ignored");
    const reading = listing.filter((layer) => own.includes(layer) || (layers.indexOf(layer) < last && !layer.folder));
    const used = client.mergesEntries ? reading : reading.slice(-1);
    const layer = used.findLast((candidate) => isWhole(entryIn(candidate))) ?? used.at(-1);
    if (!layer || !used.some((candidate) => own.includes(candidate))) return [];
    const written = merged(used.map(entryIn));
    const isOff = turnsOff(merged(listing.slice(client.mergesEntries ? 0 : -1).map(entryIn)));
    if (isOff || permissions.isOff?.(name, written)) return [];
    const entry = merged(
      used.map((candidate) => withFolder(client.entry(entryIn(candidate), candidate, layers), candidate.folder)),
    );
    const server: ServerConfig | undefined = parseServers({ [name]: entry }, true)[name];
    if (!server) return [];
    // A project's file may have changed what the user's entry starts.
    const standing = trustIn(used.at(-1) ?? layer);
    return { name, layer, layers: listing, standing, ...translate(name, server, permissions.rules(name, written)) };
  });
}
