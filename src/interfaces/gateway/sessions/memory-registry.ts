import type { Budget } from "../../../bash/runtime/budget.js";
import { collectGarbage } from "../../../bash/runtime/memory-gauge.js";
import type { Engine } from "../../library/engine.js";
import { ShellSession } from "../../library/session.js";
import { KeyedMutex } from "../../storage/keyed-mutex.js";
import { type Admission, idleRoom } from "../limits/admission.js";
import type { Arrival, NewSession, Registry, SessionRecord, SessionTurn } from "./registry.js";

interface Held extends NewSession {
  usedAt: number;
  /** After its last call. */
  size: number;
  /** Made at the first call. */
  session?: ShellSession;
}

/** Sessions that live as long as this process. */
export class MemoryRegistry implements Registry {
  private readonly engine: Engine;
  private readonly admission: Admission;
  private readonly all = new Map<string, Held>();
  /** Oldest first. */
  private readonly byOwner = new Map<string, Set<Held>>();
  private readonly mutex = new KeyedMutex();
  private totalSize = 0;

  constructor(engine: Engine, admission: Admission) {
    this.engine = engine;
    this.admission = admission;
  }

  async create(session: NewSession): Promise<boolean> {
    if (this.all.has(session.id)) return false;
    const held = { ...session, usedAt: Date.now(), size: 0 };
    this.all.set(held.id, held);
    this.byOwner.set(held.owner, (this.byOwner.get(held.owner) ?? new Set<Held>()).add(held));
    return true;
  }

  async find(id: string): Promise<SessionRecord | undefined> {
    const held = this.all.get(id);
    if (!held) return undefined;
    held.usedAt = Date.now();
    return { capabilities: held.capabilities, skills: held.session?.workspace.grants.skills ?? [] };
  }

  async has(id: string): Promise<boolean> {
    return (await this.find(id)) !== undefined;
  }

  async enter({ id, isReturn }: Arrival, wait: Budget): Promise<SessionTurn | undefined> {
    const endTurn = await this.mutex.enter(id, wait);
    const held = this.all.get(id);
    if (!held) return void endTurn();
    held.provisional &&= !isReturn;
    held.session ??= new ShellSession(this.engine);
    const { session } = held;
    const leave = async (): Promise<void> => {
      held.usedAt = Date.now();
      const { size } = session.workspace;
      if (this.all.get(id) === held) this.totalSize += size - held.size;
      held.size = size;
      this.makeRoom();
      endTurn();
    };
    return { session, leave };
  }

  async count(owner: string): Promise<{ all: number; own: number }> {
    return { all: this.all.size, own: this.byOwner.get(owner)?.size ?? 0 };
  }

  async end(id: string): Promise<void> {
    const held = this.all.get(id);
    if (held) this.remove(held);
  }

  async endProvisional(owner: string): Promise<boolean> {
    for (const held of this.byOwner.get(owner) ?? []) {
      if (!held.provisional || !held.session || this.isBusy(held)) continue;
      this.remove(held);
      return true;
    }
    return false;
  }

  async endIdle(idleMs: number): Promise<string[]> {
    this.makeRoom();
    for (const held of this.all.values()) if (held.session?.workspace.jobs.isRunning) held.usedAt = Date.now();
    const cutoff = Date.now() - idleMs;
    const idle = [...this.all.values()].filter((held) => held.usedAt < cutoff && !this.isBusy(held));
    for (const held of idle) this.remove(held);
    return idle.map(({ id }) => id);
  }

  async check(): Promise<void> {}

  async close(): Promise<void> {}

  /** When memory is short, ends the largest idle sessions. Refusing new ones is not enough, since old ones can grow. */
  private makeRoom(): void {
    const room = idleRoom(this.admission.settings);
    // In this order, since asking the system for the process's size costs more than a small script does.
    if (this.totalSize <= room || !this.admission.isShortOfMemory) return;
    const idle = [...this.all.values()].filter((held) => !this.isBusy(held));
    let total = idle.reduce((sum, { size }) => sum + size, 0);
    if (total <= room) return;
    for (const held of idle.sort((a, b) => b.size - a.size)) {
      // Down to half, so that the next call does not cause another garbage collection.
      if (total <= room / 2) break;
      this.remove(held);
      total -= held.size;
    }
    // A process that only refuses calls allocates too little to collect garbage by itself.
    setImmediate(collectGarbage);
  }

  private isBusy({ id, session }: Held): boolean {
    return this.mutex.isBusy(id) || session?.workspace.jobs.isRunning === true;
  }

  private remove(held: Held): void {
    void held.session?.close();
    const owned = this.byOwner.get(held.owner);
    this.all.delete(held.id);
    this.totalSize -= held.size;
    owned?.delete(held);
    if (owned?.size === 0) this.byOwner.delete(held.owner);
  }
}
