import { isDeepStrictEqual } from "node:util";
import { fieldsOf, type JsonObject, valueAt } from "../../../bash/text/json.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import { namesAt } from "../../config/clients/entries.js";
import type { ClientServerEntry } from "../../config/clients/setup.js";
import { guardsAgainst, prefixFor, restricted } from "../../config/clients/translate.js";
import type { KeyChange } from "../../config/edit/edit.js";
import type { Batch } from "./batches.js";

function plain(server: unknown): JsonObject {
  return JSON.parse(JSON.stringify({ ...fieldsOf(server), description: undefined }));
}

function addressOf(server: unknown): string {
  const { command, args, url } = fieldsOf(server);
  return JSON.stringify([command, args, url]);
}

/** A server that is imported again keeps the settings that the user has given it in our config since. */
function updated(old: unknown, server: ServerConfig): unknown {
  if (addressOf(old) !== addressOf(server)) return server;
  const { includeTools, excludeTools = [], description = server.description } = old as ServerConfig;
  return restricted({ ...fieldsOf(old), ...server, description }, includeTools, excludeTools);
}

/** Works out the changes that add the batches' servers and rules to our config. */
class ConfigChanges {
  readonly changes: KeyChange[] = [];
  private readonly config: JsonObject;
  private readonly batches: Batch[];
  /** The servers at the top of the config, each with the sections that list it. */
  private readonly shared = new Map<string, { server: unknown; owners: string[] }>();

  constructor(config: JsonObject, batches: Batch[]) {
    this.config = config;
    this.batches = batches;
    const sections = Object.entries(fieldsOf(config.clients));
    for (const [name, server] of Object.entries(fieldsOf(config.mcpServers))) {
      const owners = sections.filter(([, section]) => namesAt(section, "sources").includes(name));
      this.shared.set(name, { server, owners: owners.map(([key]) => key) });
    }
  }

  /** Adds patterns to the policy at the top, or to a section's if the top lacks them. */
  addRules(section: string | undefined, list: "ask" | "allow" | "deny", patterns: string[]): void {
    const isAtTop = (pattern: string): boolean =>
      namesAt(this.config, "policy", list).includes(pattern) ||
      this.changes.some(({ key, add }) => add === pattern && key[0] === "policy" && key[1] === list);
    const key = [...(section === undefined ? [] : ["clients", section]), "policy", list];
    for (const add of patterns.filter((pattern) => !isAtTop(pattern))) this.changes.push({ key, add });
  }

  addServer({ section, layer }: Batch, entry: ClientServerEntry, isSwapping: boolean): void {
    const { name, server, ask, allow } = entry;
    const old = this.shared.get(name);
    const isOthers = old?.owners.some((owner) => owner !== section) ?? false;
    const staysWithProject = isSwapping && layer.folder !== undefined;
    const canUpdate = !isOthers && (old?.owners.length !== 0 || addressOf(old.server) === addressOf(server));
    const ownKey = ["clients", section, "mcpServers", name];
    const own = valueAt(this.config, ownKey);
    const isShared = !own && !staysWithProject && (canUpdate || isDeepStrictEqual(plain(old?.server), plain(server)));
    if (isShared) {
      const value = updated(old?.server, server);
      this.changes.push({ key: ["mcpServers", name], value }, { key: ["clients", section, "sources"], add: name });
      this.shared.set(name, { server: value, owners: [...(old?.owners ?? []), section] });
    } else this.changes.push({ key: ownKey, value: updated(own, server) });

    // Rules stand at the top where every client that has the server agrees on them.
    const namesakes = this.batches.flatMap(({ servers }) => servers.filter((other) => other.name === name));
    const isAgreed = namesakes.every((other) => isDeepStrictEqual([other.ask, other.allow], [ask, allow]));
    const place = isShared && isAgreed && !isOthers ? undefined : section;
    this.addRules(place, "ask", ask);
    this.addRules(place, "allow", allow);
    const names = [...this.shared.keys(), ...this.batches.flatMap(({ servers }) => servers.map((other) => other.name))];
    const allowed = this.batches.filter((batch) => batch.section === section).flatMap(({ servers }) => servers);
    const guards = guardsAgainst(allow, names).filter((guard) => !allowed.some((other) => other.allow.includes(guard)));
    this.addRules(place, "ask", guards);
    // Another client's `allow` for a server of this name must not apply here. An equal `ask` overrides it.
    if (isOthers)
      this.addRules(
        section,
        "ask",
        this.allowedFor(name).filter((pattern) => !allow.includes(pattern)),
      );
  }

  private allowedFor(name: string): string[] {
    const added = this.changes.filter(({ key }) => key.join() === "policy,allow").map(({ add }) => String(add));
    return [...namesAt(this.config, "policy", "allow"), ...added].filter((pattern) =>
      pattern.startsWith(prefixFor(name)),
    );
  }
}

/** `addedAsks` gives the classes of tool to ask about wherever a batch's client runs, beside its usual ones. */
export function configChanges(
  config: JsonObject,
  batches: Batch[],
  isSwapping: boolean,
  addedAsks: (batch: Batch) => string[],
): KeyChange[] {
  const result = new ConfigChanges(config, batches);
  const clients = batches.map(({ setup }) => setup.client);
  const isFirst = config.clients === undefined && batches.length > 0;
  if (isFirst && batches.every(({ setup }) => setup.permissions.asks?.includes("@destructive"))) {
    result.addRules(undefined, "ask", ["@destructive"]);
  }
  // If none of these clients can show our questions, their own prompts must approve calls, also without MCPSH_CLIENT.
  const isForPrompts =
    isFirst &&
    Object.keys(fieldsOf(config.mcpServers)).length === 0 &&
    clients.every(({ elicits, runsUnasked, id }) => !elicits && !runsUnasked && id !== "other") &&
    batches.some(({ servers }) => servers.some(({ ask }) => ask.length > 0));
  if (isForPrompts) result.changes.push({ key: ["policy", "askBy"], value: "client" });
  for (const batch of batches) {
    const { section, layer, servers, setup } = batch;
    result.addRules(section, "ask", setup.permissions.asks ?? []);
    result.addRules(setup.client.id, "ask", addedAsks(batch));
    for (const entry of servers) result.addServer(batch, entry, isSwapping);
    // Our own keys in a client's file.
    for (const list of ["deny", "ask"] as const)
      result.addRules(undefined, list, namesAt(layer.document, "policy", list));
    if (valueAt(layer.document, ["policy", "readOnly"]))
      result.changes.push({ key: ["policy", "readOnly"], value: true });
    const askBy = setup.client.elicits || setup.client.id === "other" ? "mcpsh" : "client";
    if (isSwapping && askBy !== (valueAt(config, ["policy", "askBy"]) ?? "mcpsh")) {
      result.changes.push({ key: ["clients", section, "policy", "askBy"], value: askBy });
    }
  }
  return result.changes;
}
