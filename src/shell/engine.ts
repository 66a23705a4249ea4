import { Catalog } from "../catalog/catalog.js";
import type { CallHook, Trail } from "../catalog/control.js";
import type { GateSettings } from "../catalog/gate.js";
import { findMistakes } from "../catalog/mistakes.js";
import { Rules } from "../catalog/rules.js";
import type { Source } from "../catalog/source.js";
import type { Config } from "../config/schema.js";
import { shellCommandNames } from "../interpreter/commands.js";
import type { Budget } from "../io/budget.js";
import { Stop } from "../io/errors.js";
import { defaultLimits, type Limits } from "../io/limits.js";
import { discoveryCommandNames } from "../tools/discovery.js";
import { ownFunctions, sessionCommandNames } from "./own-names.js";
import { SkillShelf } from "./skills/shelf.js";
import type { Handlers } from "./types.js";

/** What the sessions of one shell share: the settings, the sources and their catalog, the skills and the gate's rules. */
export class Engine {
  readonly config: Partial<Config>;
  readonly handlers: Handlers;
  readonly timeoutMs: number;
  readonly maxOutputChars: number;
  readonly limits: Limits;
  readonly catalog: Catalog;
  readonly skills: SkillShelf;
  readonly gate: GateSettings;
  /** The budgets of the calls in progress. */
  readonly running = new Set<Budget>();
  /** Called when a source's tools, status or skills change. */
  readonly listeners = new Set<() => void>();
  closed: Promise<void> | undefined;
  private readonly reported = new Set<string>();

  /** `config` has passed `parseConfig`, or is empty. */
  static async open(config: Partial<Config>, handlers: Handlers = {}): Promise<Engine> {
    const { skills = [], policy, audit } = config;
    const warn = handlers.onWarning ?? ((message: string) => process.emitWarning(message, "mcpsh"));
    const loaded = skills.length > 0 ? await (await import("./skills/files.js")).loadSkills(skills) : [];
    const rules = await Rules.compile(config, loaded);
    const hooks: CallHook[] = handlers.beforeCall ? [handlers.beforeCall] : [];
    if (policy?.webhook) hooks.push((await import("../catalog/webhook.js")).webhook(policy.webhook));
    let trail: Trail | undefined;
    if (audit?.file || handlers.onAudit) {
      trail = (await import("./trail.js")).openTrail(audit?.file, handlers.onAudit, warn);
    }
    const gate = { ...policy, rules, hooks, trail, includeArguments: audit?.includeArguments };
    // Last, so that a mistake above leaves no server running.
    return new Engine(config, { ...handlers, onWarning: warn }, gate, await openSources(config));
  }

  private constructor(config: Partial<Config>, handlers: Handlers, gate: GateSettings, sources: Source[]) {
    this.config = config;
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
    this.skills = new SkillShelf(gate.rules.skills, lenders, () => this.announce());
    for (const source of sources) source.onChange(() => this.announce());
    this.announce();
  }

  close(): Promise<void> {
    for (const budget of this.running) budget.stop(new Stop("cancelled"));
    this.listeners.clear();
    this.closed ??= Promise.all(this.catalog.sources.map((source) => source.close())).then(() => {});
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

async function openSources({ mcpServers = {}, tools = [] }: Partial<Config>): Promise<Source[]> {
  const sources: Source[] = [];
  if (tools.length > 0) sources.push((await import("../sources/function-source.js")).functionSource(tools));
  const servers = Object.entries(mcpServers);
  if (servers.length === 0) return sources;
  const { createMcpSource } = await import("../sources/mcp-source.js");
  return [...sources, ...servers.map(([name, server]) => createMcpSource(name, server))];
}
