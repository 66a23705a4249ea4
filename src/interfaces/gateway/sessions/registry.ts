import type { Budget } from "../../../bash/runtime/budget.js";
import type { ShellSession } from "../../library/session.js";

export interface NewSession {
  id: string;
  /** The caller's id. */
  owner: string;
  /** What an older client declared when it connected. */
  capabilities: object;
  /** Set until the client sends its handle back. One that ignores handles leaves a session behind with each call. */
  provisional: boolean;
}

export interface SessionRecord {
  capabilities: object;
  skills: readonly string[];
}

/** A call's request for its turn in a session. */
export interface TurnRequest {
  /** The session's id. */
  id: string;
  /** The client has named the session. */
  isReturn: boolean;
  /** The id of the caller's stored workspace. */
  workspace: string;
}

/** A turn that the forwarding replica holds, and the host of the session's jobs uses. */
export interface ForwardedTurn {
  id: string;
  ticket: string;
  /** The number of the replica that runs the session's jobs. */
  host: number;
  revision: number;
  workspaceRevision: number | undefined;
}

/** One call's exclusive use of a session. */
export interface SessionTurn {
  readonly session: ShellSession;
  /** The workspace's revision when the turn began, if the registry could read it without another query. */
  readonly workspaceRevision?: number;
  /** Set if the call must be served by another replica, and not with `session`. */
  readonly forwarded?: ForwardedTurn;
  /** Saves what the call changed. The next call gets its turn even if the save fails. */
  leave(): Promise<void>;
}

/** The live sessions. One that is unknown or has ended is `undefined`. */
export interface Registry {
  /** Tells whether it is new. */
  create(session: NewSession): Promise<boolean>;
  /** Counts as a use. */
  find(id: string): Promise<SessionRecord | undefined>;
  /** A quick check for a keyed session, just before `enter`. It may answer from a cache. */
  has(id: string): Promise<boolean>;
  /** Renames a session that release 0.1 stored as `formerId`. Tells whether there was one. */
  renameFormer?(formerId: string, id: string): Promise<boolean>;
  /** Waits for the session's earlier calls to end. */
  enter(request: TurnRequest, wait: Budget): Promise<SessionTurn | undefined>;
  isHost?(turn: ForwardedTurn): boolean;
  enterForwarded?(turn: ForwardedTurn): Promise<SessionTurn>;
  count(owner: string): Promise<{ all: number; own: number }>;
  /** Its jobs end too. */
  end(id: string): Promise<void>;
  /** Ends the owner's oldest provisional session that has had its call, and tells whether there was one. */
  endProvisional(owner: string): Promise<boolean>;
  /** Gives the ids of those ended. A session is not idle while a job of its runs. */
  endIdle(idleMs: number): Promise<string[]>;
  /** Throws unless calls can be served. */
  check(): Promise<void>;
  close(): Promise<void>;
}
