import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { now } from "../../../bash/runtime/scheduler.js";
import { atMost } from "../../../bash/runtime/waiting.js";
import { defaults } from "../../config/defaults.js";
import type { Config } from "../../config/schema.js";
import { Engine } from "../../library/engine.js";
import { withFixedKeys } from "../../library/reconfiguring.js";
import { ShellSession } from "../../library/session.js";
import type { Handover } from "../../resident/listen.js";
import type { Tell } from "../cli-shell.js";
import { configFor, namesServer, type SourceChoice } from "../open.js";
import { SessionShell, type StartupScript, startupScript } from "../session-shell.js";
import { Branches } from "./branches.js";
import { withIdentities } from "./identity.js";
import type { RunOrigin, SessionSummary } from "./protocol.js";
import { type QueuedRun, RunQueue } from "./run-queue.js";

interface IncomingRun {
  origin: RunOrigin;
  signal: AbortSignal;
  tell: Tell;
  isCall?: boolean;
  waitsForJobs?: "script";
}

interface Opened {
  engine: Engine;
  session: ShellSession;
  branches: Branches;
}

/** How long cancelled scripts have to answer before the process ends. */
const unwindMs = 1000;

/** A resident session. Each run gets the config that it would have had in a process of its own. */
export class ResidentSession {
  private readonly name: string;
  private readonly queue = new RunQueue();
  /** The runs that have been given their config. */
  private readonly prepared = new Set<QueuedRun>();
  private readonly oneAtATime = pLimit(1);
  private readonly runs = new Map<Promise<unknown>, Tell>();
  private readonly untold: string[] = [];
  private opened: Opened | undefined;
  private origin: RunOrigin | undefined;
  /** The sources that a run last named. They hold for the runs that name none, also after a crash. */
  private sources: SourceChoice;
  private readonly handover: Handover;
  private startup: StartupScript | undefined;
  private usedAt = now();
  private isClosed = false;

  constructor(name: string, handover: Handover) {
    const { ending, settings = {} } = handover;
    this.name = name;
    this.handover = handover;
    this.sources = settings;
    if (ending)
      this.warn(
        `the session ${name} ${ending}. Its variables, files and jobs, and the state of its servers, are lost.`,
      );
  }

  get session(): ShellSession | undefined {
    return this.opened?.session;
  }

  /** Warns the runs in progress, or else the next one. */
  readonly warn = (message: string): void => {
    if (this.runs.size === 0) this.untold.push(`mcpsh: ${message}`);
    for (const tell of this.runs.values()) tell(`mcpsh: ${message}`);
  };

  inTurn<T>(incoming: IncomingRun, work: (shell: SessionShell, turn: QueuedRun) => Promise<T>): Promise<T> {
    for (const line of this.untold.splice(0)) incoming.tell(line);
    const run = this.perform(incoming, work).finally(() => {
      this.runs.delete(run);
      this.usedAt = now();
    });
    this.runs.set(run, incoming.tell);
    return run;
  }

  lastUsedAt(): number {
    if (this.runs.size > 0 || this.opened?.engine.running.size) this.usedAt = now();
    return this.usedAt;
  }

  summary(): SessionSummary {
    const usedAt = this.lastUsedAt();
    return {
      idleMs: now() - usedAt,
      running: this.opened?.engine.running.size ?? 0,
      servers: this.liveSources(),
      cwd: this.origin?.cwd ?? "",
    };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([this.opened?.engine.close(), atMost(unwindMs, Promise.allSettled(this.runs.keys()))]);
  }

  private async perform<T>(
    { origin, signal, tell, isCall = false, waitsForJobs }: IncomingRun,
    work: (shell: SessionShell, turn: QueuedRun) => Promise<T>,
  ): Promise<T> {
    const turn = await this.queue.take(isCall, signal);
    if (!turn) throw new Error("cancelled while it waited for an earlier script of the session. Nothing was run.");
    try {
      const { allow, env = [] } = origin.choice;
      const given = env.map((flag) => flag.replace(/=.*/s, ""));
      const [{ session, branches }, config] = await this.oneAtATime(async () => {
        const ready = await this.prepare(origin, tell, signal);
        this.prepared.add(turn);
        return ready;
      });
      return await branches.use(config, given, (branch) =>
        work(new SessionShell(session, allow, { branch, waitsForJobs }), turn),
      );
    } finally {
      this.prepared.delete(turn);
      this.queue.end(turn);
    }
  }

  private async prepare(origin: RunOrigin, tell: Tell, signal: AbortSignal): Promise<[Opened, Config]> {
    const say = (message: string): void => tell(`mcpsh: ${message}`);
    let config: Config;
    let opened: Opened;
    try {
      adopt(origin);
      const sources = sourcesNamedBy(origin) ?? this.sources;
      config = await configFor({ ...origin.choice, ...sources }, say);
      const hasOtherSources = JSON.stringify(sources) !== JSON.stringify(this.sources);
      opened = await this.follow(config, hasOtherSources || origin.cwd !== this.origin?.cwd, say);
      if (hasOtherSources) await this.handover.saveSettings(sources);
      this.sources = sources;
      this.origin = origin;
    } catch (error) {
      // A job of an earlier run may still start a server, which needs that run's environment.
      if (this.origin) adopt(this.origin, true);
      throw error;
    }
    const startup = startupScript();
    if (startup && !isDeepStrictEqual(startup, this.startup)) {
      await opened.branches.use(config, [], (branch) =>
        new SessionShell(opened.session, [], { branch }).start(startup, tell, signal),
      );
    }
    if (!signal.aborted) this.startup = startup;
    return [opened, config];
  }

  /** Brings the engine in line with a run's config. Mounts and variables are each run's own. */
  private async follow(wanted: Config, isElsewhere: boolean, say: (message: string) => void): Promise<Opened> {
    if (this.isClosed) throw new Error(`the session ${this.name} was stopped. Nothing was run.`);
    const { opened } = this;
    const mcpServers = withIdentities(wanted.mcpServers, opened?.engine.config.mcpServers);
    const config = { ...wanted, mcpServers, mounts: defaults.mounts, env: defaults.env, startIn: undefined };
    if (!opened) return this.open(config);
    const { engine, session } = opened;
    const old = engine.config;
    if (isDeepStrictEqual(config, old)) return opened;

    const needsNewEngine = withFixedKeys(old, config).ignored.length > 0;
    const isReplaced = (name: string): boolean =>
      needsNewEngine || !isDeepStrictEqual(old.mcpServers[name], mcpServers[name]);
    const isInUse = engine.running.size > 0 || this.prepared.size > 0;
    const changed = Object.keys(old.mcpServers).filter(isReplaced);
    const isEdited = (name: string): boolean =>
      JSON.stringify(old.mcpServers[name]) !== JSON.stringify(mcpServers[name]);
    // An edit of the config applies to running scripts too. Another run's config file, folder or secret must not.
    const isForeign = isElsewhere
      ? changed.length > 0 || !isDeepStrictEqual(old.policy, config.policy)
      : !changed.every(isEdited);
    if (isInUse && (needsNewEngine || isForeign)) {
      throw new Error(
        `the session ${this.name} is running a script or job with another config, secret or folder (${this.origin?.cwd}). ` +
          `Nothing was run. Wait for it, use another session, or end it: mcpsh sessions stop ${this.name}`,
      );
    }
    const lost = this.liveSources().filter(isReplaced);
    const replaced = engine.pool.catalog.sources.filter(({ name }) => isReplaced(name));
    if (needsNewEngine) {
      await this.open(config, session);
      await engine.close();
    } else await engine.reconfigure(config);
    // The new server may need a lock or a port that the old one holds.
    if (!isInUse) await Promise.all(replaced.map((source) => source.close()));
    if (lost.length > 0) {
      say(
        `the config, folder or a secret has changed, so these servers were stopped and lost their state: ${lost.join(", ")}`,
      );
    }
    return this.opened as Opened;
  }

  private async open(config: Config, earlier?: ShellSession): Promise<Opened> {
    const engine = await Engine.open(config, { onWarning: this.warn });
    try {
      const session = new ShellSession(engine, { state: earlier?.workspace.snapshot() });
      this.opened = { engine, session, branches: new Branches(session.workspace) };
      return this.opened;
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  private liveSources(): string[] {
    const sources = this.opened?.engine.pool.catalog.sources ?? [];
    return sources.filter(({ status }) => status.state === "ready").map(({ name }) => name);
  }
}

/** The config and the servers read the environment and the folder from the process. */
function adopt({ cwd, env }: RunOrigin, mayBeGone = false): void {
  for (const name of Object.keys(process.env)) if (!Object.hasOwn(env, name)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
  try {
    process.chdir(cwd);
  } catch (error) {
    if (!mayBeGone) throw error;
  }
}

function sourcesNamedBy({ choice, cwd, env }: RunOrigin): SourceChoice | undefined {
  const { config, demo, url, stdio } = choice;
  const isOwn = namesServer(choice);
  const file = config ?? (isOwn ? undefined : env.MCPSH_CONFIG || undefined);
  return isOwn || file !== undefined ? { config: file && resolve(cwd, file), demo, url, stdio } : undefined;
}
