import { basename, dirname, join, resolve } from "node:path";
import { fieldsOf, isObject, type JsonObject, listOf, tryJson, valueAt } from "../../../bash/text/json.js";
import { clientSpelling } from "../../../tools/catalog/globs.js";
import { literal, mapStrings } from "../../../tools/sources/variables.js";
import { type Client, type ClientRule, clientTimeoutMs, type Layer, ownName, type Permissions } from "./client.js";
import { merged, settingsOf } from "./entries.js";
import { agentRules, byPlatform, foldersDownTo, inProject, inXdgConfig, isInside, repositoryOf } from "./files.js";
import { covers, remainders } from "./wildcards.js";

const names = ["opencode.json", "opencode.jsonc"];
const managedFolder = byPlatform({
  darwin: "/Library/Application Support/opencode",
  win32: "C:\\ProgramData\\opencode",
  linux: "/etc/opencode",
});

/** `permission` may be one decision for everything. */
function permissionOf({ permission }: JsonObject): JsonObject {
  return typeof permission === "string" ? { "*": permission } : fieldsOf(permission);
}

/** The rules over `SERVER_TOOL` of some settings, in the order in which the last match decides. */
function writtenRules(files: JsonObject[]): ClientRule[] {
  const switches = Object.entries(merged(files.map(({ tools }) => fieldsOf(tools))));
  const byName = merged([
    Object.fromEntries(switches.map(([name, isOn]) => [name, isOn ? "allow" : "deny"])),
    ...files.map(permissionOf),
  ]);
  const listed = files.flatMap(({ permissions }) => listOf(permissions)).map(fieldsOf);
  const rules = [
    ...Object.entries(byName).flatMap(([action, rule]) =>
      Object.entries(isObject(rule) ? rule : { "*": rule }).map(([resource, effect]) => ({ action, resource, effect })),
    ),
    ...listed.map(({ action, resource = "*", effect }) => ({ action, resource, effect })),
  ];
  return (
    rules
      // The resource of an MCP call is always "*", so a narrower pattern never applies.
      .filter(({ resource }) => /^\*+$/.test(String(resource)))
      .map(({ action, effect }) => ({
        tools: String(action),
        decision: effect === "allow" || effect === "ask" ? effect : "deny",
      }))
  );
}

function permissions(layers: Layer[], folder: string | undefined): Permissions {
  const settings = settingsOf(layers);
  const { OPENCODE_PERMISSION = "{}", OPENCODE_CONFIG_CONTENT = "{}" } = process.env;
  const given = [fieldsOf(tryJson(OPENCODE_CONFIG_CONTENT)), { permission: tryJson(OPENCODE_PERMISSION) }];
  const agents = Object.entries({
    ...fieldsOf(settings.mode),
    ...fieldsOf(settings.agents),
    ...fieldsOf(settings.agent),
  });
  const ofAgents = agents.flatMap(([agent, own]) =>
    writtenRules([fieldsOf(own)]).map((rule): ClientRule => {
      const isUsual = agent === (settings.default_agent ?? "build");
      if (isUsual && covers(rule.tools, `${ownName}_shell`)) return rule;
      return { ...rule, decision: isUsual ? rule.decision : undefined, inexact: `a rule of the agent ${agent}` };
    }),
  );
  const rules = [
    ...writtenRules([...layers.map(({ document }) => document), ...given]),
    // OpenCode still enforces an agent's rule that matches `shell`, so it need not be carried over.
    ...ofAgents.filter(({ tools, decision }) => decision || !covers(tools, `${ownName}_shell`)),
  ].reverse();
  const folders = [inXdgConfig("opencode"), ...(folder ? [join(folder, ".opencode")] : [])];
  const defined = agentRules(folders.flatMap((outer) => [join(outer, "agent"), join(outer, "agents")]));
  return {
    rules(server) {
      const prefix = `${clientSpelling(server)}_`;
      const own = rules.flatMap((rule) => remainders(rule.tools, prefix).map((tools) => ({ ...rule, tools })));
      return [...own, ...defined(prefix)];
    },
    obstacle(server) {
      // OpenCode keeps merged keys in first-seen order and the last match wins, so a project's new key would override
      // ours.
      const users = layers.filter((layer) => !layer.folder);
      const known = merged(users.map(({ document }) => permissionOf(document)));
      const isLater = (name: string): boolean => covers(name, `${ownName}_shell`) && !(name in known);
      const project = layers.find((layer) => layer.folder && Object.keys(permissionOf(layer.document)).some(isLater));
      const isUsers = users.some(({ document, key }) => valueAt(document, [...key, server]));
      return project && isUsers ? `a rule in ${project.path} would outrank those for mcpsh` : undefined;
    },
  };
}

function isNested({ mcp }: JsonObject): boolean {
  const { servers } = fieldsOf(mcp);
  return isObject(servers) && typeof servers.type !== "string";
}

export const openCode: Client = {
  id: "opencode",
  name: "OpenCode",
  runsUnasked: true,
  mergesEntries: true,
  passesEnvironment: true,
  recognises: (document, path) =>
    !("mcpServers" in document) && ("mcp" in document || /^opencode\./.test(basename(path))),
  places(folder) {
    const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = process.env;
    const folders = foldersDownTo(folder).filter((outer) => isInside(outer, repositoryOf(folder) ?? outer));
    return [
      ...["config.json", ...names].map((name) => ({ path: inXdgConfig(`opencode/${name}`) })),
      ...(OPENCODE_CONFIG ? [{ path: resolve(OPENCODE_CONFIG) }] : []),
      ...folders.flatMap((outer) => inProject(outer, ...names)),
      ...folders.flatMap((outer) => inProject(outer, ...names.map((name) => `.opencode/${name}`))),
      ...(OPENCODE_CONFIG_DIR ? names.map((name) => ({ path: resolve(OPENCODE_CONFIG_DIR, name) })) : []),
      ...names.map((name) => ({ path: join(managedFolder, name), managed: true })),
    ];
  },
  keyOf: (document) => (isNested(document) ? ["mcp", "servers"] : ["mcp"]),
  entry: ({ timeout, ...entry }, { path }) => ({
    ...mapStrings(entry, (text) =>
      literal(text).replace(/\{(env|file):([^}]+)\}/g, (_, kind, name) =>
        kind === "env" ? `\${${name}}` : `\${file:${name.startsWith("~") ? name : resolve(dirname(path), name)}}`,
      ),
    ),
    // Here it is the time for listing the tools.
    startupTimeoutMs: isObject(timeout) ? timeout.startup : timeout,
  }),
  permissions,
  ownEntry: ({ command, args, env }) => ({
    type: "local",
    command: [command, ...args],
    environment: env,
    timeout: clientTimeoutMs,
  }),
  // Tools that need approval are functions of their own, and these rules make OpenCode ask before each.
  swapNeeds({ layer }, layers) {
    const rules = { [`${ownName}_*`]: "ask", [`${ownName}_shell`]: "allow" };
    // The last match decides, so they go last in the last file that has rules for the same folders.
    const peers = layers.filter(({ folder, managed }) => !managed && (!folder || layer.folder));
    const hasRules = ({ document }: Layer): boolean => Boolean(document.permission ?? document.permissions);
    const { path, document } = peers.findLast((peer) => peer === layer || hasRules(peer)) ?? layer;
    if (document.permissions) {
      const added = Object.entries(rules).map(([action, effect]) => ({ action, resource: "*", effect }));
      return { edits: added.map((add) => ({ path, key: ["permissions"], add })) };
    }
    if (typeof document.permission === "string") {
      return { edits: [{ path, key: ["permission"], value: { ...permissionOf(document), ...rules } }] };
    }
    return { edits: Object.entries(rules).map(([name, value]) => ({ path, key: ["permission", name], value })) };
  },
};
