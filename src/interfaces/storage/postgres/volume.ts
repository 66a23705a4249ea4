import { idOf } from "../../../bash/text/ids.js";
import { joined } from "../bytes.js";
import { type Changes, type Entry, newSaveId, type Volume } from "../store.js";
import type { SqlQuery } from "./database.js";
import { noteSave } from "./schema.js";

/** The driver converts a value in one go, so a whole file in one would stall the process. */
const chunkBytes = 1024 * 1024;

interface Chunk {
  blob: string;
  position: number;
  data: Buffer;
}

interface VolumeRow {
  revision: number;
  saves: string[] | null;
}

/** Takes `chunkValues` as `$2` to `$6`. The chunks travel as one value, since an array would be sent as hex text. */
const insertChunks = `insert into mcpsh_chunks
  select $1, blob, position, substring($2::bytea from start for length)
  from unnest($3::text[], $4::int[], $5::int[], $6::int[]) as chunks (blob, position, start, length)`;

/**
 * Every part sees the tables as they were before the statement, and does nothing unless the revision matched.
 * `offset 0` makes PostgreSQL look up each unused blob, in place of reading all the volume's chunks, dead ones included.
 */
const write = `with matched as (
    update mcpsh_volumes set revision = revision + 1, ${noteSave("$8")} where id = $1 and revision = $7 returning id
  ), chunks as (${insertChunks}, matched
  ), put as (
    insert into mcpsh_entries select id, key, entry, blob
    from matched, unnest($9::text[], $10::text[], $11::text[]) as entries (key, entry, blob)
    on conflict (volume, key) do update set entry = excluded.entry, blob = excluded.blob
  ), removed as (delete from mcpsh_entries where volume = (select id from matched) and key = any($12)
  ), unused as (
    delete from mcpsh_chunks where ctid = any(array(select found.ctid from matched, (
      select blob from mcpsh_entries where volume = $1 and key = any($9 || $12)
      except select unnest($11)
      except select blob from mcpsh_entries where volume = $1 and key not in (select unnest($9 || $12))
    ) as old, lateral (select ctid from mcpsh_chunks where volume = matched.id and blob = old.blob offset 0) as found))
  ) select from matched`;

/** A volume whose row is locked by the transaction that `query` belongs to. */
export class PostgresVolume implements Volume {
  readonly revision: number;
  private readonly query: SqlQuery;
  private readonly id: string;
  private readonly saves: readonly string[];

  static async lock(query: SqlQuery, id: string): Promise<PostgresVolume> {
    const sql = `insert into mcpsh_volumes values ($1, 0) on conflict (id) do update set id = $1
      returning revision, saves`;
    return new PostgresVolume(query, id, (await query<VolumeRow>(sql, id))[0] as VolumeRow);
  }

  private constructor(query: SqlQuery, id: string, { revision, saves }: VolumeRow) {
    this.query = query;
    this.id = id;
    this.revision = revision;
    this.saves = saves ?? [];
  }

  async list(): Promise<Entry[]> {
    const rows = await this.query<{ entry: string }>("select entry from mcpsh_entries where volume = $1", this.id);
    return rows.map(({ entry }) => JSON.parse(entry));
  }

  async read(blobs: readonly string[]): Promise<Buffer[]> {
    const sql = "select blob, data from mcpsh_chunks where volume = $1 and blob = any($2) order by blob, position";
    const chunks = new Map(blobs.map((blob): [string, Buffer[]] => [blob, []]));
    for (const { blob, data } of await this.query<Chunk>(sql, this.id, blobs)) chunks.get(blob)?.push(data);
    const contents: Buffer[] = [];
    for (const blob of blobs) contents.push(await joined(chunks.get(blob) ?? []));
    return contents;
  }

  async write(changes: Changes): Promise<void> {
    await writeAt(this.query, this.id, this.revision, changes);
  }

  hasSave(saveId: string): boolean {
    return this.saves.includes(saveId);
  }
}

export function fitsOneStatement({ blobs }: Changes): boolean {
  return batchesOf(blobs).length === 1;
}

/** Tells whether the volume was at `revision`. Unless the changes fit one statement, it must be locked. */
export async function writeAt(query: SqlQuery, id: string, revision: number, changes: Changes): Promise<boolean> {
  const { put, removed, blobs, saveId = newSaveId() } = changes;
  const [last = [], ...others] = batchesOf(blobs).reverse();
  for (const batch of others) await query(insertChunks, id, ...chunkValues(batch));
  const matched = await query(
    write,
    ...[id, ...chunkValues(last), revision, saveId],
    // A path can be too long for an index, so its hash is the key.
    put.map(({ path }) => idOf(path)),
    put.map((entry) => JSON.stringify(entry)),
    put.map((entry) => (entry.type === "file" ? entry.blob : null)),
    removed.map((path) => idOf(path)),
  );
  return matched.length > 0;
}

function chunkValues(chunks: readonly Chunk[]): unknown[] {
  let end = 1;
  const starts = chunks.map(({ data }) => {
    end += data.length;
    return end - data.length;
  });
  return [
    Buffer.concat(chunks.map(({ data }) => data)),
    chunks.map(({ blob }) => blob),
    chunks.map(({ position }) => position),
    starts,
    chunks.map(({ data }) => data.length),
  ];
}

/** Small files travel together, and large ones in pieces. There is always one batch, if only an empty one. */
function batchesOf(blobs: Changes["blobs"]): Chunk[][] {
  const batches: Chunk[][] = [[]];
  let bytes = 0;
  for (const [blob, content] of blobs) {
    for (let position = 0; position < content.length; position += chunkBytes) {
      if (bytes >= chunkBytes) {
        batches.push([]);
        bytes = 0;
      }
      const data = content.subarray(position, position + chunkBytes);
      batches.at(-1)?.push({ blob, position, data });
      bytes += data.length;
    }
  }
  return batches;
}
