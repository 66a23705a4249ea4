import type { Budget } from "../../io/budget.js";
import type { Engine } from "../../shell/engine.js";
import { ShellSession } from "../../shell/session.js";
import { Lanes } from "../../shell/store/lanes.js";
import type { NewSession, Registry, SessionRecord, Turn } from "./registry.js";

interface Held extends NewSession {
  usedAt: number;
  /** Made at the first call. */
  session?: ShellSession;
}

/** Sessions that live as long as this process. */
export class MemoryRegistry implements Registry {
  private readonly engine: Engine;
  private readonly all = new Map<string, Held>();
  /** Oldest first. */
  private readonly byOwner = new Map<string, Set<Held>>();
  private readonly lanes = new Lanes();

  constructor(engine: Engine) {
    this.engine = engine;
  }

  async create(session: NewSession): Promise<boolean> {
    if (this.all.has(session.id)) return false;
    const held = { ...session, usedAt: Date.now() };
    this.all.set(held.id, held);
    this.byOwner.set(held.owner, (this.byOwner.get(held.owner) ?? new Set<Held>()).add(held));
    return true;
  }

  async find(id: string): Promise<SessionRecord | undefined> {
    const held = this.all.get(id);
    if (!held) return undefined;
    held.usedAt = Date.now();
    return { capabilities: held.capabilities, skills: held.session?.workspace.active ?? [] };
  }

  async enter(id: string, wait: Budget, isReturn: boolean): Promise<Turn | undefined> {
    const endTurn = await this.lanes.enter(id, wait);
    const held = this.all.get(id);
    if (!held) return void endTurn();
    held.provisional &&= !isReturn;
    held.session ??= new ShellSession(this.engine);
    const leave = async (): Promise<void> => {
      held.usedAt = Date.now();
      endTurn();
    };
    return { session: held.session, leave };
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
      if (!held.provisional || !held.session || this.lanes.isBusy(held.id)) continue;
      this.remove(held);
      return true;
    }
    return false;
  }

  async endIdle(idleMs: number): Promise<string[]> {
    const cutoff = Date.now() - idleMs;
    const idle = [...this.all.values()].filter(({ id, usedAt }) => usedAt < cutoff && !this.lanes.isBusy(id));
    for (const held of idle) this.remove(held);
    return idle.map(({ id }) => id);
  }

  async check(): Promise<void> {}

  async close(): Promise<void> {}

  private remove(held: Held): void {
    const owned = this.byOwner.get(held.owner);
    this.all.delete(held.id);
    owned?.delete(held);
    if (owned?.size === 0) this.byOwner.delete(held.owner);
  }
}
