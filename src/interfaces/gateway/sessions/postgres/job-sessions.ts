import { setTimeout as sleep } from "node:timers/promises";
import { Budget } from "../../../../bash/runtime/budget.js";
import { Stop } from "../../../../bash/runtime/errors.js";
import { atMost } from "../../../../bash/runtime/waiting.js";
import type { Registry } from "../registry.js";
import type { Relay } from "../relay.js";
import type { StoredSession } from "./stored-session.js";

const firstPauseMs = 100;
const longestPauseMs = 1000;
const lastSaveMs = 3000;
/** Once its jobs have ended, a session that cannot be saved is given up after this many tries. */
const maxFailures = 60;

/**
 * The sessions that have jobs on this replica. Each stays in memory, and takes an empty turn about once a second. That
 * saves its files and its jobs' progress, keeps it from expiring, and shows whether it was ended elsewhere.
 */
export class JobSessions {
  private readonly registry: Pick<Registry, "enter">;
  private readonly relay: Relay;
  private readonly pauseMs: number;
  private readonly held = new Map<string, StoredSession>();
  private readonly lifetime = new Budget();

  constructor(registry: Pick<Registry, "enter">, relay: Relay, sessionIdleMs: number) {
    this.registry = registry;
    this.relay = relay;
    this.pauseMs = Math.min(longestPauseMs, sessionIdleMs / 4);
  }

  get(id: string): StoredSession | undefined {
    return this.held.get(id);
  }

  hold(id: string, copy: StoredSession): void {
    if (this.held.get(id) === copy) return;
    this.held.set(id, copy);
    void this.keepSaving(id, copy);
  }

  /** Cancels any jobs that still run. */
  release(id: string, cause?: string): void {
    const jobs = this.held.get(id)?.session.workspace.jobs;
    this.held.delete(id);
    if (jobs?.isRunning) void jobs.close(cause);
  }

  /** Saves each session a last time. Call it after the jobs have ended, so that their outcomes are saved. */
  async close(): Promise<void> {
    await atMost(lastSaveMs, Promise.allSettled([...this.held.keys()].map((id) => this.save(id))));
    this.held.clear();
    this.lifetime.stop(new Stop("cancelled"));
  }

  private async keepSaving(id: string, copy: StoredSession): Promise<void> {
    const stopListening = this.relay.subscribe<object>(id, (event) => "ended" in event && this.release(id));
    let failures = 0;
    await sleep(firstPauseMs, undefined, { ref: false });
    while (this.held.get(id) === copy) {
      await this.save(id).catch(() => {
        if (!copy.session.workspace.jobs.isRunning && ++failures > maxFailures) this.release(id);
      });
      await sleep(this.pauseMs, undefined, { ref: false });
    }
    stopListening();
  }

  private async save(id: string): Promise<void> {
    const turn = await this.registry.enter({ id, isReturn: true, workspace: "" }, this.lifetime);
    if (turn) await turn.leave();
    else this.release(id);
  }
}
