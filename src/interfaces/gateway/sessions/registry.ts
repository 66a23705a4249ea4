import type { Budget } from "../../../bash/runtime/budget.js";
import type { ShellSession } from "../../library/session.js";

export interface NewSession {
  id: string;
  /** The caller's id. */
  owner: string;
  /** What an older client declared when it connected. */
  capabilities: object;
  /** Its handle has not come back yet, and a client that ignores handles leaves one of these behind with each call. */
  provisional: boolean;
}

export interface SessionRecord {
  capabilities: object;
  skills: readonly string[];
}

/** A call that wants its turn. */
export interface Arrival {
  /** The session's. */
  id: string;
  /** The client has named the session. */
  isReturn: boolean;
  /** The id of the caller's stored workspace. */
  workspace: string;
}

/** A turn that one replica holds and another uses. */
export interface LentTurn {
  id: string;
  ticket: string;
  /** The number of the replica that runs the session's jobs. */
  host: number;
  revision: number;
  workspaceRevision: number | undefined;
}

/** One call's hold on a session. */
export interface SessionTurn {
  readonly session: ShellSession;
  /** As the turn began, where the registry could read it at no cost. */
  readonly workspaceRevision?: number;
  /** Set if the call must be served by another replica, and not with `session`. */
  readonly lent?: LentTurn;
  /** Keeps what the call changed, and lets the next call in, even if that fails. */
  leave(): Promise<void>;
}

/** The live sessions. One that is unknown or has ended is `undefined`. */
export interface Registry {
  /** Tells whether it is new. */
  create(session: NewSession): Promise<boolean>;
  /** Counts as a use. */
  find(id: string): Promise<SessionRecord | undefined>;
  /** As `find`, for a session that only ends by being idle, and that is about to be entered. */
  has(id: string): Promise<boolean>;
  /** Gives a session that release 0.1 stored under another id this one, and tells whether there was one. */
  takeOver?(formerId: string, id: string): Promise<boolean>;
  /** Waits behind the calls that came before. */
  enter(arrival: Arrival, wait: Budget): Promise<SessionTurn | undefined>;
  isHost?(turn: LentTurn): boolean;
  borrow?(turn: LentTurn): Promise<SessionTurn>;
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
