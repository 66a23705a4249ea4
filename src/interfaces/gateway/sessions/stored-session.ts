import { isDurable } from "../../library/durable-files.js";
import type { Engine } from "../../library/engine.js";
import { ShellSession } from "../../library/session.js";
import { Mirror } from "../../storage/mirror.js";
import { type Store, StoreError } from "../../storage/store.js";
import type { Saved } from "./session-table.js";

const maxStateChars = 16 * 1024 * 1024;

/** A replica's copy of a session that the database holds. Its files are a volume under the session's id. */
export class StoredSession {
  readonly session: ShellSession;
  /** Of the row that this copy matches. */
  revision = 0;
  readonly files: Mirror;
  private state: string | null;

  constructor(engine: Engine, store: Store, id: string, state: string | null) {
    const isOwn = (path: string): boolean => !(engine.storage?.DurableFiles && isDurable(path));
    // With a state, the session does not start over with the config's files.
    this.session = new ShellSession(engine, { state: state ? { ...JSON.parse(state), files: [] } : undefined });
    this.files = new Mirror(this.session.workspace.fs, store, id, isOwn);
    this.state = state;
  }

  async catchUp(state: string | null, revision: number): Promise<void> {
    if (state && state !== this.state) this.session.workspace.recall(JSON.parse(state));
    this.state = state;
    this.revision = revision;
    await this.files.load();
  }

  /** All but the files, for the row. Whatever `Workspace.memory` gives is kept, so that is the place to add to. */
  changes(): Saved {
    const memory = this.session.workspace.memory();
    const state = JSON.stringify(memory);
    if (state.length > maxStateChars) throw new StoreError("its variables are over 16 MB, so keep large data in files");
    const isChanged = state !== this.state;
    this.state = state;
    return { state: isChanged ? state : null, skills: memory.skills };
  }
}
