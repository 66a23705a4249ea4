import type { SqlQuery } from "../../../storage/postgres/database.js";
import { noteSave } from "../../../storage/postgres/schema.js";
import type { NewSession, SessionRecord } from "../registry.js";
import { isAlive } from "./presence.js";
import { liveQueue, withoutFlush } from "./ticket-queues.js";

/** What a call leaves in its session's row. */
export interface RowChanges {
  /** JSON, or null if it is as before. */
  state: string | null;
  skills: readonly string[];
}

/** The statements on `mcpsh_sessions`. Each is one round trip. */
export class SessionTable {
  private readonly query: SqlQuery;

  constructor(query: SqlQuery) {
    this.query = query;
  }

  async insert({ id, owner, capabilities, provisional }: NewSession): Promise<boolean> {
    const sql = "insert into mcpsh_sessions values ($1, $2, $3, $4) on conflict do nothing returning id";
    return (await this.query(sql, id, owner, JSON.stringify(capabilities), provisional)).length > 0;
  }

  async touch(id: string): Promise<SessionRecord | undefined> {
    const sql = `update mcpsh_sessions set used_at = now() where id = $1 returning capabilities, skills, ${withoutFlush}`;
    const [row] = await this.query<Record<keyof SessionRecord, string>>(sql, id);
    return row && { capabilities: JSON.parse(row.capabilities), skills: JSON.parse(row.skills) };
  }

  async count(owner: string): Promise<{ all: number; own: number }> {
    const sql = "select count(*)::int as all, count(*) filter (where owner = $1)::int as own from mcpsh_sessions";
    return (await this.query(sql, owner))[0] as { all: number; own: number };
  }

  async state(id: string): Promise<string | null> {
    const [row] = await this.query<{ state: string | null }>("select state from mcpsh_sessions where id = $1", id);
    return row?.state ?? null;
  }

  async isAlive(replica: number): Promise<boolean> {
    const [row] = await this.query<{ alive: boolean }>(`select ${isAlive("$1::int")} as alive`, replica);
    return row?.alive === true;
  }

  /** Ends the ticket's turn, and tells whether it still had it. */
  async save(id: string, ticket: string, { state, skills }: RowChanges): Promise<boolean> {
    const sql = `update mcpsh_sessions set queue = queue[2:], used_at = now(), revision = revision + 1,
      state = coalesce($3, state), skills = $4, ${noteSave("right($2, 12)")} where id = $1 and queue[1] = $2 returning id`;
    return (await this.query(sql, id, ticket, state, JSON.stringify(skills))).length > 0;
  }

  /** Gives a session that only release 0.1 has saved a new id, files and all. */
  async rename(from: string, to: string): Promise<boolean> {
    const sql = `with renamed as (
        update mcpsh_sessions set id = $2 where id = $1 and saves is null and revision > 0 and ${liveQueue} = '{}'
          and not exists (select from mcpsh_sessions where id = $2) returning id
      ), volume as (insert into mcpsh_volumes select $2, revision from mcpsh_volumes as old, renamed where old.id = $1
      ), entries as (update mcpsh_entries set volume = $2 from renamed where volume = $1
      ), chunks as (update mcpsh_chunks set volume = $2 from renamed where volume = $1
      ), old as (delete from mcpsh_volumes as old using renamed where old.id = $1
      ) select from renamed`;
    return (await this.query(sql, from, to)).length > 0;
  }

  delete(id: string): Promise<string[]> {
    return this.deleteWhere("id = $1", id);
  }

  deleteOldestProvisional(owner: string): Promise<string[]> {
    const oldest = `select id from mcpsh_sessions where owner = $1 and provisional and revision > 0 and queue = '{}'
      order by used_at limit 1 for update skip locked`;
    return this.deleteWhere(`id = (${oldest})`, owner);
  }

  deleteIdle(idleMs: number): Promise<string[]> {
    return this.deleteWhere(`used_at < now() - $1 * interval '1 ms' and ${liveQueue} = '{}'`, idleMs);
  }

  private async deleteWhere(condition: string, value: unknown): Promise<string[]> {
    const ended = await this.query<{ id: string }>(
      `with ended as (delete from mcpsh_sessions where ${condition} returning id),
         files as (delete from mcpsh_volumes where id in (select id from ended))
       select id from ended`,
      value,
    );
    return ended.map(({ id }) => id);
  }
}
