import { shellCommandNames } from "../../bash/interpreter/commands.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { Stop } from "../../bash/runtime/errors.js";
import { defaultLimits, type Limits } from "../../bash/runtime/limits.js";
import { Catalog } from "../../tools/catalog/catalog.js";
import { findMistakes } from "../../tools/catalog/mistakes.js";
import { Rules } from "../../tools/catalog/rules.js";
import { discoveryCommandNames } from "../../tools/discovery/index.js";
import type { CallHook, Trail } from "../../tools/policy/control.js";
import type { GateSettings } from "../../tools/policy/gate.js";
import type { Source } from "../../tools/protocol/source.js";
import { SkillRegistry } from "../../tools/skills/registry.js";
import type { ServerConfig } from "../../tools/sources/server-config.js";
import type { Config } from "../config/schema.js";
import type { Store } from "../storage/store.js";
import type { DurableFiles } from "./durable-files.js";
import { ownFunctions, sessionCommandNames } from "./own-names.js";
import type { Handlers } from "./types.js";

export type OpenSource = (name: string, server: ServerConfig) => Source;

interface Storage {
  readonly store: Store;
  /** Present with `allowDataPersistence`. */
  readonly DurableFiles: typeof DurableFiles | undefined;
}

/** What the sessions of one shell share: the settings, the sources and their catalog, the skills and the gate's rules. */
export class Engine {
  readonly config: Partial<Config>;
  readonly handlers: Handlers;
  readonly timeoutMs: number;
  readonly maxOutputChars: number;
  readonly limits: Limits;
  readonly catalog: Catalog;
  /** By subject, for the callers whose own connections list other tools than the rest. */
  readonly callerCatalogs = new Map<string | undefined, Catalog>();
  readonly storage: Storage | undefined;
  readonly skills: SkillRegistry;
  readonly gate: GateSettings;
  /** The budgets of the calls in progress. */
  readonly running = new Set<Budget>();
  /** Called when a source's tools, status or skills change. */
  readonly listeners = new Set<() => void>();
  closed: Promise<void> | undefined;
  private readonly reported = new Set<string>();

  /** `config` has passed `parseConfig`, or is empty. */
  static async open(config: Partial<Config>, handlers: Handlers = {}, openSource?: OpenSource): Promise<Engine> {
    const { skills = [], policy, audit } = config;
    const warn = handlers.onWarning ?? ((message: string) => process.emitWarning(message, "mcpsh"));
    const loaded = skills.length > 0 ? await (await import("../config/skill-files.js")).loadSkills(skills) : [];
    const rules = await Rules.compile(config, loaded);
    const hooks: CallHook[] = handlers.beforeCall ? [handlers.beforeCall] : [];
    if (policy?.webhook) hooks.push((await import("../../tools/policy/webhook.js")).webhook(policy.webhook));
    let trail: Trail | undefined;
    const storage = await openStorage(config, warn);
    const table = storage?.store.audit;
    if (audit?.file || handlers.onAudit || table) {
      trail = (await import("../../tools/policy/trail.js")).openTrail(
        audit?.file,
        [handlers.onAudit, table?.append.bind(table)],
        warn,
      );
    }
    const gate = { ...policy, rules, hooks, trail, includeArguments: audit?.includeArguments };
    // Last, so that a mistake above leaves no server running.
    return new Engine(config, { ...handlers, onWarning: warn }, gate, await openSources(config, openSource), storage);
  }

  private constructor(
    config: Partial<Config>,
    handlers: Handlers,
    gate: GateSettings,
    sources: Source[],
    storage: Storage | undefined,
  ) {
    this.config = config;
    this.storage = storage;
    this.handlers = handlers;
    this.gate = gate;
    this.timeoutMs = config.timeoutMs ?? 60_000;
    this.maxOutputChars = config.maxOutputChars ?? 4096;
    this.limits = config.limits ?? defaultLimits;
    this.catalog = new Catalog(
      sources,
      gate.rules,
      (tool) => ownFunctions.includes(tool.name) || (takenByCommands.has(tool.name) && gate.rules.isCommand(tool)),
    );
    const lenders = sources.filter(({ name }) => config.mcpServers?.[name]?.allowRemoteSkills);
    this.skills = new SkillRegistry(gate.rules.skills, lenders, () => this.announce());
    for (const source of sources) source.onChange(() => this.announce());
    this.announce();
  }

  cancelAll(): void {
    for (const budget of this.running) budget.stop(new Stop("cancelled"));
  }

  close(): Promise<void> {
    this.cancelAll();
    this.listeners.clear();
    this.closed ??= Promise.all(this.catalog.sources.map((source) => source.close())).then(() =>
      this.storage?.store.close(),
    );
    return this.closed;
  }

  private announce(): void {
    if (this.closed) return;
    for (const mistake of findMistakes(this.catalog, ownFunctions)) {
      if (!this.reported.has(mistake)) this.handlers.onWarning?.(mistake);
      this.reported.add(mistake);
    }
    for (const listener of this.listeners) listener();
  }
}

const takenByCommands: ReadonlySet<string> = new Set([
  ...shellCommandNames,
  ...discoveryCommandNames,
  ...sessionCommandNames,
]);

async function openStorage(
  { store, bashOptions }: Partial<Config>,
  warn: (message: string) => void,
): Promise<Storage | undefined> {
  const keepsFiles = bashOptions?.allowDataPersistence;
  if (!keepsFiles && store === undefined) return undefined;
  return {
    store: await (await import("../storage/open.js")).openStore(store, warn),
    DurableFiles: keepsFiles ? (await import("./durable-files.js")).DurableFiles : undefined,
  };
}

async function openSources(
  { mcpServers = {}, tools = [] }: Partial<Config>,
  openSource?: OpenSource,
): Promise<Source[]> {
  const sources: Source[] = [];
  if (tools.length > 0) sources.push((await import("../../tools/sources/function-source.js")).functionSource(tools));
  const servers = Object.entries(mcpServers);
  if (servers.length === 0) return sources;
  const open = openSource ?? (await import("../../tools/sources/mcp-source.js")).createMcpSource;
  return [...sources, ...servers.map(([name, server]) => open(name, server))];
}
