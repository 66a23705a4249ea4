import type { FileSystem } from "../../bash/fs/file-system.js";
import { home } from "../../bash/fs/paths.js";
import { shellCommandNames } from "../../bash/interpreter/commands.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { Stop } from "../../bash/runtime/errors.js";
import { mebi } from "../../bash/runtime/limits.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { defaultMemoryMb, limitProcessMemory } from "../../bash/runtime/memory-gauge.js";
import { findMistakes } from "../../tools/catalog/mistakes.js";
import type { NamedTool } from "../../tools/catalog/names.js";
import { Rules } from "../../tools/catalog/rules.js";
import { discoveryCommandNames } from "../../tools/discovery/names.js";
import type { GateSettings } from "../../tools/policy/call-context.js";
import type { Audience, CallHook } from "../../tools/policy/control.js";
import { RequestScope } from "../../tools/policy/request-scope.js";
import type { SessionGrants } from "../../tools/policy/session-grants.js";
import { callsEnded } from "../../tools/policy/slots.js";
import { SkillRegistry } from "../../tools/skills/registry.js";
import { type PoolSettings, SourcePool } from "../../tools/sources/pool.js";
import type { Config } from "../config/schema.js";
import type { Store } from "../storage/store.js";
import type { DurableFiles } from "./durable-files.js";
import { JobSlots } from "./jobs/slots.js";
import { ownFunctions, sessionCommandNames } from "./own-names.js";
import type { Handlers } from "./types.js";

type Warn = (message: string) => void;
type Mounter = (fs: FileSystem) => FileSystem;

/** The settings that differ between the library, the command line and the gateway. */
export type Hosting = Pick<PoolSettings, "perCaller" | "fromClient" | "fresh"> & { isGateway?: boolean };

interface Storage {
  readonly store: Store;
  /** Present with `allowDataPersistence`. */
  readonly DurableFiles: typeof DurableFiles | undefined;
}

export const shutdown = new Stop("cancelled", "mcpsh was shut down");

/** What the sessions of one shell share: the config, the sources, the skills and the store. */
export class Engine {
  config: Config;
  readonly handlers: Handlers;
  readonly gate: GateSettings;
  readonly pool: SourcePool;
  readonly storage: Storage | undefined;
  readonly withMounts: Mounter | undefined;
  /** The budgets of the runs in progress. */
  readonly running = new Set<Budget>();
  readonly jobSlots = new JobSlots();
  closed: Promise<void> | undefined;
  /** Set by a host that follows its config file. It settles once any saved change is in force. */
  catchUp: (() => Maybe<void>) | undefined;
  /** Config warnings to add to the next answer. A gateway adds none, since its callers are not its operator. */
  readonly notices = new Set<string>();
  private readonly hosting: Hosting;
  private readonly skills: SkillRegistry;
  private readonly liftMemoryLimit: (() => void) | undefined;
  private readonly reported = new Set<string>();

  static async open(config: Config, handlers: Handlers = {}, hosting: Hosting = {}): Promise<Engine> {
    const warn = handlers.onWarning ?? ((message: string) => process.emitWarning(message, "mcpsh"));
    const withMounts = config.mounts.length > 0 ? await openMounts(config) : undefined;
    const settings = await poolSettings(config, hosting, warn);
    const storage = await openStorage(config, hosting, warn);
    const gate = await gateSettings(config, handlers, storage?.store, warn);
    // Last, so that a mistake above leaves no server running.
    const pool = await SourcePool.open(settings);
    return new Engine(config, handlers, hosting, gate, pool, storage, withMounts);
  }

  private constructor(
    config: Config,
    handlers: Handlers,
    hosting: Hosting,
    gate: GateSettings,
    pool: SourcePool,
    storage?: Storage,
    withMounts?: Mounter,
  ) {
    this.config = config;
    this.liftMemoryLimit = limitMemory(config);
    this.handlers = handlers;
    this.gate = gate;
    this.pool = pool;
    this.storage = storage;
    this.withMounts = withMounts;
    this.hosting = hosting;
    this.skills = new SkillRegistry(pool.announce);
    this.configureSkills();
    pool.listeners.add(() => this.reportMistakes());
    this.reportMistakes();
  }

  scopeFor(grants: SessionGrants, audience: Audience): RequestScope {
    const toolMode = audience.toolMode ?? this.config.toolMode;
    return new RequestScope(this.pool, this.skills, grants, {
      caller: audience.caller,
      sources: audience.sources,
      toolMode,
    });
  }

  /**
   * Takes a changed config, or throws and keeps the old one. Its rules hold at once, also for running scripts.
   * Gives what the operator should be told.
   */
  async reconfigure(next: Config): Promise<string[]> {
    const { config, ignored } = (await import("./reconfiguring.js")).withFixedKeys(this.config, next);
    const { pool, handlers, hosting, storage } = this;
    const settings = await poolSettings(config, hosting, this.gate.warn);
    const gate = await gateSettings(config, handlers, storage?.store, this.gate.warn);
    if (this.closed) return [];
    const gone = await pool.update(settings);
    this.config = config;
    // In place, since running scripts hold it.
    Object.assign(this.gate, gate);
    this.configureSkills();
    for (const source of gone) void callsEnded(source).then(() => pool.retire(source));
    pool.announce();
    const restarted = gone.map(({ name }) => name).filter((name) => Object.hasOwn(config.mcpServers, name));
    return [
      ...(restarted.length > 0
        ? [`the config changed, so these were restarted and lost their state: ${restarted.join(", ")}`]
        : []),
      ...(ignored.length > 0 ? [`these changes to the config need a restart: ${ignored.join(", ")}`] : []),
    ];
  }

  cancelAll(): void {
    for (const budget of this.running) budget.stop(shutdown);
  }

  close(): Promise<void> {
    this.liftMemoryLimit?.();
    this.cancelAll();
    this.closed ??= Promise.all([this.pool.close(), this.jobSlots.ended()]).then(() => this.storage?.store.close());
    return this.closed;
  }

  private configureSkills(): void {
    const { sources, rules } = this.pool.catalog;
    this.skills.configure(
      rules.skills,
      sources.filter(({ name }) => this.config.mcpServers[name]?.allowRemoteSkills),
    );
  }

  private reportMistakes(): void {
    for (const mistake of findMistakes(this.pool.catalog, ownFunctions)) {
      if (!this.reported.has(mistake)) this.gate.warn(mistake);
      this.reported.add(mistake);
    }
  }
}

/** Whoever raises `limits.memorySize` needs a process that can hold it: jq takes up to six bytes for each unit. */
function limitMemory({ maxMemoryMb, limits }: Config): (() => void) | undefined {
  const implied = Math.ceil((8 * limits.memorySize) / mebi);
  if (maxMemoryMb === undefined && implied <= defaultMemoryMb) return undefined;
  return limitProcessMemory({ maxMb: maxMemoryMb ?? implied, setting: "maxMemoryMb", wholeProcess: false });
}

const takenByCommands: ReadonlySet<string> = new Set([
  ...shellCommandNames,
  ...discoveryCommandNames,
  ...sessionCommandNames,
]);

/** The names that no tool can take. An app's command needs a free one too. */
async function commandNames({ commands }: Config): Promise<ReadonlySet<string>> {
  if (commands.length === 0) return takenByCommands;
  const names = new Set(takenByCommands);
  for (const { name } of commands) {
    if (names.has(name)) {
      const { ConfigError } = await import("../config/errors.js");
      throw new ConfigError(`commands: there is already a command named ${name}. Choose another name.`);
    }
    names.add(name);
  }
  return names;
}

export async function openMounts({ mounts }: Config): Promise<Mounter> {
  const resolved = (await import("../config/mounts.js")).resolveMounts(mounts);
  const { MountedFileSystem } = await import("../../bash/fs/host/mounted-file-system.js");
  // Saved outputs, attachments and skills' files need a place that can always be written.
  return (fs) => new MountedFileSystem(fs, resolved, [home, `${home}/.out`, "/skills"]);
}

async function poolSettings(config: Config, hosting: Hosting, warn: Warn): Promise<PoolSettings> {
  const { skills = [] } = config;
  const taken = await commandNames(config);
  const loaded = skills.length > 0 ? await (await import("../config/skill-files.js")).loadSkills(skills, warn) : [];
  const rules = await Rules.compile(config, loaded);
  const isReserved = (tool: NamedTool): boolean =>
    ownFunctions.includes(tool.name) || (taken.has(tool.name) && rules.isCommand(tool));
  return { ...config, ...hosting, rules, isReserved };
}

async function gateSettings(
  { policy, audit, commands, timeoutMs }: Config,
  { beforeCall, afterCall, rank, onAudit }: Handlers,
  store: Store | undefined,
  warn: Warn,
): Promise<GateSettings> {
  const hooks: CallHook[] = beforeCall ? [beforeCall] : [];
  if (policy.webhook) hooks.push((await import("../../tools/policy/webhook.js")).webhook(policy.webhook));
  const listeners = [onAudit, store?.audit?.append.bind(store.audit)].filter((listener) => listener !== undefined);
  const isAudited = audit?.file || listeners.length > 0;
  const trail = isAudited
    ? (await import("../../tools/policy/trail.js")).openTrail(audit?.file, listeners, warn)
    : undefined;
  return {
    ...policy,
    commands,
    afterCall,
    rank,
    timeoutMs,
    hooks,
    trail,
    warn,
    includeArguments: audit?.includeArguments === true,
  };
}

async function openStorage({ store, bashOptions }: Config, hosting: Hosting, warn: Warn): Promise<Storage | undefined> {
  const keepsFiles = bashOptions.allowDataPersistence;
  if (!keepsFiles && store === undefined) return undefined;
  // A store has other uses: a gateway keeps conversation keys in it, and PostgreSQL takes the audit trail.
  if (!keepsFiles && !hosting.isGateway && !store?.includes("://")) {
    warn('store: no files are kept until you add "bashOptions": { "allowDataPersistence": true }.');
  }
  return {
    store: await (await import("../storage/open.js")).openStore(store, warn),
    DurableFiles: keepsFiles ? (await import("./durable-files.js")).DurableFiles : undefined,
  };
}
