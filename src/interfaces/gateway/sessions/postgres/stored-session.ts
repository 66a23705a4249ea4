import { isDurable } from "../../../library/durable-files.js";
import type { Engine } from "../../../library/engine.js";
import { ShellSession } from "../../../library/session.js";
import type { Memory } from "../../../library/workspace.js";
import { Mirror } from "../../../storage/mirror.js";
import { type Store, StoreError } from "../../../storage/store.js";
import type { RowChanges } from "./session-table.js";

const maxStateChars = 16 * 1024 * 1024;

interface RowState extends Memory {
  /** The number of the replica that runs its jobs, while there are any. */
  host?: number | undefined;
}

/** A replica's copy of a session that the database holds. Its files are a volume under the session's id. */
export class StoredSession {
  readonly session: ShellSession;
  /** The revision of the row that this copy matches. */
  revision = 0;
  readonly files: Mirror;
  host: number | undefined;
  /** Set while its mirror has recorded a save that is not committed. If the commit fails, this copy is unusable. */
  mayBeUnsaved = false;
  private state: string | null;

  constructor(engine: Engine, store: Store, id: string, state: string | null) {
    const isOwn = (path: string): boolean => !(engine.storage?.DurableFiles && isDurable(path));
    // With a state, the session does not start over with the config's files.
    const stored = state ? { ...(JSON.parse(state) as RowState), files: [] } : undefined;
    this.session = new ShellSession(engine, { state: stored });
    this.host = stored?.host;
    this.files = new Mirror(this.session.workspace.fs, store, id, isOwn);
    this.state = state;
  }

  async catchUp(state: string | null, revision: number): Promise<void> {
    if (state && state !== this.state) {
      const { workspace } = this.session;
      const stored: RowState = JSON.parse(state);
      workspace.recall(stored);
      if (!workspace.jobs.isRunning) workspace.jobs.recall(stored.jobs);
      this.host = stored.host;
    }
    this.state = state;
    this.revision = revision;
    await this.files.load();
  }

  /** Whether another replica has concluded that this one is dead, and marked the session's jobs as lost. */
  isDeclaredDeadIn(state: string | null): boolean {
    return (JSON.parse(state ?? "{}") as RowState).host !== this.host;
  }

  /** Call it after a failed save, so that the next one writes the whole state. */
  forgetSave(): void {
    this.state = null;
  }

  /** What to save in the session's row: everything from `Workspace.memory`, which leaves out the files. */
  changes(replica: number): RowChanges {
    const { workspace } = this.session;
    const memory = workspace.memory();
    this.host = workspace.jobs.isRunning ? replica : undefined;
    const state = JSON.stringify({ ...memory, host: this.host });
    if (state.length > maxStateChars) throw new StoreError("its variables are over 16 MB, so keep large data in files");
    const isChanged = state !== this.state;
    this.state = state;
    return { state: isChanged ? state : null, skills: memory.skills };
  }
}
