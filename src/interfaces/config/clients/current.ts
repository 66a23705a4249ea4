import type { JsonObject } from "../../../bash/text/json.js";
import { fieldsOf } from "../../../bash/text/json.js";
import { specificity } from "../../../tools/catalog/globs.js";
import { ConfigError } from "../errors.js";
import type { Config } from "../schema.js";
import { readSectionKey, withRules } from "../sections.js";
import { ownName } from "./client.js";
import { changesNothing } from "./entries.js";
import { isInside } from "./files.js";
import { clients } from "./index.js";
import { entriesOf, readSetup } from "./setup.js";
import { guardsAgainst, notCarried, prefixFor, translate } from "./translate.js";
import { overlaps } from "./wildcards.js";

/**
 * Applies a client's current rules, for the current folder, to the sources that `init` took from it. `init` could not
 * see the user's other projects or later changes, and the client cannot enforce rules on tools behind mcpsh.
 */
export async function underCurrentRules(
  config: Config,
  key: string,
  sources: string[],
  warn: (message: string) => void,
): Promise<Config> {
  const { id, folder } = readSectionKey(key);
  const client = clients.find((known) => known.id === id);
  if (!client) throw new ConfigError(`MCPSH_CLIENT must be one of: ${clients.map((known) => known.id).join(", ")}.`);
  const here = process.cwd();
  const { layers, permissions } = await readSetup(client, folder && !isInside(here, folder) ? folder : here);
  // If the client has its own entry of that name, on or off, ours is dropped: a project's `db` overrides the user's.
  const isListed = (name: string): boolean =>
    layers.some((layer) => {
      const entry = fieldsOf(entriesOf(layer)[name]);
      return !changesNothing(entry) && !(layer.folder && permissions.standing?.(name, layer, entry) === "ignored");
    });
  const mcpServers = { ...config.mcpServers };
  const translations = Object.entries(config.mcpServers)
    .filter(([name]) => sources.includes(name))
    .flatMap(([name, server]) => {
      delete mcpServers[name];
      if (isListed(name) || permissions.isOff?.(name, server as unknown as JsonObject)) return [];
      // Gemini CLI's `trust` overrides some rules. It left the client's file with the entry, and `init` made it an
      // `allow`.
      const trust = config.policy.allow?.includes(`${prefixFor(name)}*`);
      const translation = translate(name, server, permissions.rules(name, { trust }));
      for (const rule of translation.inexact) warn(notCarried(name, rule));
      const inheritsAll = client.passesEnvironment && "command" in server;
      mcpServers[name] = { ...translation.server, ...(inheritsAll && { inheritEnv: ["*"] }) };
      return translation;
    });
  const allow = translations.flatMap((translation) => translation.allow);
  // In our policy the narrower pattern wins, so an `allow` that `init` copied could override the client's new `ask`.
  const asked = translations.flatMap(({ ask }) => ask);
  const isOverruled = (pattern: string): boolean =>
    !allow.includes(pattern) && asked.some((ask) => overlaps(ask, pattern) && specificity(ask) < specificity(pattern));
  const policy = { ...config.policy, allow: config.policy.allow?.filter((pattern) => !isOverruled(pattern)) };
  const guards = guardsAgainst(allow, Object.keys(mcpServers));
  // Where the client would run our direct functions without a prompt, a call that needs approval must be refused.
  const prompting = permissions.rules(ownName, {}).find(({ tools }) => overlaps(tools, "mcp_*"));
  const askBy = client.runsUnasked && (prompting?.decision ?? "allow") === "allow" ? "mcpsh" : undefined;
  return withRules({ ...config, mcpServers, policy }, [...translations, { ask: guards, askBy }]);
}
