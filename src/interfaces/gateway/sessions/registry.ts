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

/** One call's hold on a session. */
export interface Turn {
  readonly session: ShellSession;
  /** Keeps what the call changed, and lets the next call in, even if that fails. */
  leave(): Promise<void>;
}

/** The live sessions. One that is unknown or has ended is `undefined`. */
export interface Registry {
  /** Tells whether it is new. */
  create(session: NewSession): Promise<boolean>;
  /** Counts as a use. */
  find(id: string): Promise<SessionRecord | undefined>;
  /** Waits behind the calls that came before. `isReturn` tells that the client has named the session. */
  enter(id: string, wait: Budget, isReturn: boolean): Promise<Turn | undefined>;
  count(owner: string): Promise<{ all: number; own: number }>;
  end(id: string): Promise<void>;
  /** Ends the owner's oldest provisional session that has had its call, and tells whether there was one. */
  endProvisional(owner: string): Promise<boolean>;
  /** Gives the ids of those ended. */
  endIdle(idleMs: number): Promise<string[]>;
  /** Throws unless calls can be served. */
  check(): Promise<void>;
  close(): Promise<void>;
}
