import { setImmediate } from "node:timers/promises";
import type { SqlQuery } from "../../../storage/postgres/database.js";
import type { TurnRequest } from "../registry.js";
import { isAlive } from "./presence.js";

/** A session's row, as one ticket sees it. */
export interface QueueState {
  ticket: string;
  queue: string[];
  /** How many times the session has been saved. */
  revision: number;
  /** Null if another call had the turn when the statement began, since that call's save may not show yet. */
  workspaceRevision: number | null;
  /** Whether the ticket's call has saved the session. */
  saved: boolean | null;
}

interface Move {
  session: string;
  ticket: string;
  joins?: boolean;
  workspace?: string;
  isReturn?: boolean;
}

/** A ticket is `REPLICA:CALL`. Those of dead replicas do not count. */
export const liveQueue = `array(select waiting from unnest(queue) with ordinality as tickets (waiting, place)
  where ${isAlive("split_part(waiting, ':', 1)::int")} order by place)`;

/**
 * For a statement that need not wait for the disk. Tickets do not: a crash of the database ends every replica's
 * connection, and that voids its tickets anyway.
 */
export const withoutFlush = "set_config('synchronous_commit', 'off', true) is not null as lazy";

/** `$1` is a JSON list of moves. Reading the workspace's revision here saves each call a round trip. */
const update = (assignments: string, ids: string): string => `update mcpsh_sessions set ${assignments}
  from json_to_recordset($1) as move (session text, ticket text, joins bool, workspace text, "isReturn" bool)
  where id = session and id = any(${ids})
  returning ticket, queue, revision, right(ticket, 12) = any(saves) as saved, ${withoutFlush},
    (select coalesce((select revision from mcpsh_volumes where id = workspace), 0) from mcpsh_sessions as earlier
      where earlier.id = session and coalesce(earlier.queue[1], ticket) = ticket) as "workspaceRevision"`;

const joinOrLeave = `queue = case when joins then queue || ticket else array_remove(queue, ticket) end,
  used_at = now(), provisional = provisional and "isReturn" is not true`;
const firstId = "array[$1::json->0->>'session']";
/** Passing over locked rows keeps one session from holding up the others, and two replicas from a deadlock. */
const unlockedIds = `array(select id from mcpsh_sessions
  where id = any(array(select json_array_elements($1)->>'session')) for no key update skip locked)`;

const moveOne = update(joinOrLeave, firstId);
const moveMany = update(joinOrLeave, unlockedIds);
const dropDead = update(`queue = ${liveQueue}`, firstId);

/** The queue of tickets in each session's row. Each method gives nothing if the session has ended. */
export class TicketQueues {
  private readonly query: SqlQuery;
  private batch: { moves: Move[]; states: Promise<QueueState[]> } | undefined;

  constructor(query: SqlQuery) {
    this.query = query;
  }

  join({ id, workspace, isReturn }: TurnRequest, ticket: string): Promise<QueueState | undefined> {
    return this.move({ session: id, ticket, joins: true, workspace, isReturn });
  }

  /** Also drops the tickets of dead replicas. */
  async poll({ id, workspace }: TurnRequest, ticket: string): Promise<QueueState | undefined> {
    return (await this.send(dropDead, [{ session: id, ticket, workspace }]))[0];
  }

  /** After this, the ticket's call cannot save. */
  leave(id: string, ticket: string): Promise<QueueState | undefined> {
    return this.move({ session: id, ticket });
  }

  /** Round trips are most of a call's cost, so the moves of one turn of the event loop share a statement. */
  private async move(move: Move): Promise<QueueState | undefined> {
    this.batch ??= this.nextBatch();
    const { moves, states } = this.batch;
    moves.push(move);
    const state = (await states).find(({ ticket }) => ticket === move.ticket);
    if (state || moves.length === 1) return state;
    // Its row was locked, or the statement made another move in it.
    return (await this.send(moveOne, [move]))[0];
  }

  private nextBatch(): NonNullable<TicketQueues["batch"]> {
    const moves: Move[] = [];
    const states = setImmediate().then(() => {
      this.batch = undefined;
      return this.send(moves.length === 1 ? moveOne : moveMany, moves);
    });
    return { moves, states };
  }

  private send(sql: string, moves: Move[]): Promise<QueueState[]> {
    return this.query<QueueState>(sql, JSON.stringify(moves));
  }
}
