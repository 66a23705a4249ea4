import { formatVersion, rememberedSaves } from "../store.js";

/** Any constant will do: it keeps replicas that start together from making the tables twice. */
const setUpLock = 0x6d637073;

/** Paths and states are JSON text or bytes, since `text` and `jsonb` refuse NUL and lone surrogates. */
export const createTables = `
select pg_advisory_xact_lock(${setUpLock});
create table if not exists mcpsh_format as select ${formatVersion} as version;
create table if not exists mcpsh_volumes (id text primary key, revision integer not null);
create table if not exists mcpsh_entries (
  volume text references mcpsh_volumes on delete cascade,
  key text,
  entry text not null,
  blob text,
  primary key (volume, key)
);
create table if not exists mcpsh_chunks (
  volume text references mcpsh_volumes on delete cascade,
  blob text,
  position integer,
  data bytea not null,
  primary key (volume, blob, position)
);
create table if not exists mcpsh_marks (id text primary key, marked_at timestamptz not null default now());
create table if not exists mcpsh_sessions (
  id text primary key,
  owner text not null,
  capabilities text not null,
  provisional boolean not null,
  used_at timestamptz not null default now(),
  queue text[] not null default '{}',
  revision integer not null default 0,
  skills text not null default '[]',
  state text
);
create table if not exists mcpsh_audit (id bigint generated always as identity primary key, event jsonb not null);
`;

/**
 * Columns that release 0.1 lacks, and can ignore. `saves` holds the ids of a row's latest saves, newest first,
 * so that a writer whose connection broke can find out whether its own took effect.
 */
export const addColumns = `
select pg_advisory_xact_lock(${setUpLock});
alter table mcpsh_sessions add column if not exists saves text[];
alter table mcpsh_volumes add column if not exists saves text[];
`;

/** Asked first, since `alter table` locks the table and needs its owner even when it has nothing to do. */
export const hasColumns = "select from pg_attribute where attrelid = 'mcpsh_volumes'::regclass and attname = 'saves'";

/** SQL that adds a save's id to the row's `saves`. */
export function noteSave(saveId: string): string {
  return `saves = (${saveId}::text || saves)[1:${rememberedSaves}]`;
}
