import type { Budget } from "../../../bash/runtime/budget.js";
import { collectGarbage } from "../../../bash/runtime/memory-gauge.js";
import type { Engine } from "../../library/engine.js";
import { ShellSession } from "../../library/session.js";
import { KeyedMutex } from "../../storage/keyed-mutex.js";
import { type Admission, maxIdleSize } from "../limits/admission.js";
import type { NewSession, Registry, SessionRecord, SessionTurn, TurnRequest } from "./registry.js";

interface MemorySession extends NewSession {
  usedAt: number;
  /** As of the end of its last call or job. */
  size: number;
  /** Made at the first call. */
  session?: ShellSession;
}

/** Sessions that live as long as this process. */
export class MemoryRegistry implements Registry {
  private readonly engine: Engine;
  private readonly admission: Admission;
  private readonly all = new Map<string, MemorySession>();
  /** Oldest first. */
  private readonly byOwner = new Map<string, Set<MemorySession>>();
  private readonly mutex = new KeyedMutex();
  /** The sessions to measure again once no job of theirs runs. */
  private readonly unmeasured = new Set<MemorySession>();
  private totalSize = 0;

  constructor(engine: Engine, admission: Admission) {
    this.engine = engine;
    this.admission = admission;
  }

  async create(session: NewSession): Promise<boolean> {
    if (this.all.has(session.id)) return false;
    const entry = { ...session, usedAt: Date.now(), size: 0 };
    this.all.set(entry.id, entry);
    this.byOwner.set(entry.owner, (this.byOwner.get(entry.owner) ?? new Set<MemorySession>()).add(entry));
    return true;
  }

  async find(id: string): Promise<SessionRecord | undefined> {
    const entry = this.all.get(id);
    if (!entry) return undefined;
    entry.usedAt = Date.now();
    return { capabilities: entry.capabilities, skills: entry.session?.workspace.grants.skills ?? [] };
  }

  async has(id: string): Promise<boolean> {
    return (await this.find(id)) !== undefined;
  }

  async enter({ id, isReturn }: TurnRequest, wait: Budget): Promise<SessionTurn | undefined> {
    const endTurn = await this.mutex.enter(id, wait);
    const entry = this.all.get(id);
    if (!entry) return void endTurn();
    entry.provisional &&= !isReturn;
    entry.session ??= new ShellSession(this.engine);
    const { session } = entry;
    const leave = async (): Promise<void> => {
      entry.usedAt = Date.now();
      if (this.all.get(id) === entry) this.unmeasured.add(entry);
      this.makeRoom();
      endTurn();
    };
    return { session, leave };
  }

  async count(owner: string): Promise<{ all: number; own: number }> {
    return { all: this.all.size, own: this.byOwner.get(owner)?.size ?? 0 };
  }

  async end(id: string): Promise<void> {
    const entry = this.all.get(id);
    if (entry) this.remove(entry);
  }

  async endProvisional(owner: string): Promise<boolean> {
    for (const entry of this.byOwner.get(owner) ?? []) {
      if (!entry.provisional || !entry.session || this.isBusy(entry)) continue;
      this.remove(entry);
      return true;
    }
    return false;
  }

  async endIdle(idleMs: number): Promise<string[]> {
    this.makeRoom();
    for (const entry of this.all.values()) if (entry.session?.workspace.jobs.isRunning) entry.usedAt = Date.now();
    const cutoff = Date.now() - idleMs;
    const idle = [...this.all.values()].filter((entry) => entry.usedAt < cutoff && !this.isBusy(entry));
    for (const entry of idle) this.remove(entry);
    return idle.map(({ id }) => id);
  }

  async check(): Promise<void> {}

  async close(): Promise<void> {}

  /** When memory is short, ends the largest idle sessions. Refusing new ones is not enough, since old ones can grow. */
  private makeRoom(): void {
    this.measure();
    const room = maxIdleSize(this.admission.settings);
    // In this order, since asking the system for the process's size costs more than a small script does.
    if (this.totalSize <= room || !this.admission.isShortOfMemory) return;
    const idle = [...this.all.values()].filter((entry) => !this.isBusy(entry));
    let total = idle.reduce((sum, { size }) => sum + size, 0);
    if (total <= room) return;
    for (const entry of idle.sort((a, b) => b.size - a.size)) {
      // Down to half, so that the next call does not cause another garbage collection.
      if (total <= room / 2) break;
      this.remove(entry);
      total -= entry.size;
    }
    // A process that only refuses calls allocates too little to collect garbage by itself.
    setImmediate(collectGarbage);
  }

  private measure(): void {
    for (const entry of this.unmeasured) {
      const { workspace } = entry.session as ShellSession;
      if (workspace.jobs.isRunning) continue;
      const { size } = workspace;
      this.totalSize += size - entry.size;
      entry.size = size;
      this.unmeasured.delete(entry);
    }
  }

  private isBusy({ id, session }: MemorySession): boolean {
    return this.mutex.isBusy(id) || session?.workspace.jobs.isRunning === true;
  }

  private remove(entry: MemorySession): void {
    void entry.session?.close();
    const owned = this.byOwner.get(entry.owner);
    this.all.delete(entry.id);
    this.unmeasured.delete(entry);
    this.totalSize -= entry.size;
    owned?.delete(entry);
    if (owned?.size === 0) this.byOwner.delete(entry.owner);
  }
}
