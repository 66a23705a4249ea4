import { idOf } from "../../../bash/text/ids.js";
import { joined } from "../bytes.js";
import { KeyedMutex } from "../keyed-mutex.js";
import { type Changes, type Entry, markLifetimeMs, type Store, type Volume } from "../store.js";
import { AuditTable } from "./audit.js";
import { Database, type Query } from "./database.js";

/** The driver converts a value in one go, so a whole file in one would stall the process. */
const chunkBytes = 1024 * 1024;
const rowsPerInsert = 1000;

export class PostgresStore implements Store {
  readonly database: Database;
  readonly audit: AuditTable;
  /** So that those who wait for a volume hold no connection. */
  private readonly mutex = new KeyedMutex();

  static async open(url: string, warn: (message: string) => void): Promise<PostgresStore> {
    return new PostgresStore(await Database.open(url), warn);
  }

  private constructor(database: Database, warn: (message: string) => void) {
    this.database = database;
    this.audit = new AuditTable(database, warn);
  }

  async revision(id: string): Promise<number> {
    const [row] = await this.database.query<Revised>("select revision from mcpsh_volumes where id = $1", id);
    return row?.revision ?? 0;
  }

  withVolume<T>(id: string, work: (volume: Volume) => Promise<T>): Promise<T> {
    const lock = "insert into mcpsh_volumes values ($1, 0) on conflict (id) do update set id = $1 returning revision";
    return this.mutex.run(id, () =>
      this.database.transaction(async (query) => {
        const [row] = await query<Revised>(lock, id);
        return work(new PostgresVolume(query, id, (row as Revised).revision));
      }),
    );
  }

  async mark(id: string): Promise<boolean> {
    const known = await this.database.query(
      `with noted as (insert into mcpsh_marks values ($1) on conflict (id) do update set marked_at = now())
       select from mcpsh_marks where id = $1`,
      id,
    );
    return known.length > 0;
  }

  async forgetOldMarks(): Promise<void> {
    await this.database.query("delete from mcpsh_marks where marked_at < $1", new Date(Date.now() - markLifetimeMs));
  }

  async check(): Promise<void> {
    await this.database.query("select");
  }

  async close(): Promise<void> {
    await this.audit.flush();
    await this.database.close();
  }
}

interface Revised {
  revision: number;
}

interface Chunk {
  blob: string;
  position: number;
  data: Buffer;
}

class PostgresVolume implements Volume {
  readonly revision: number;
  private readonly query: Query;
  private readonly id: string;

  constructor(query: Query, id: string, revision: number) {
    this.query = query;
    this.id = id;
    this.revision = revision;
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

  async write({ put, removed, blobs }: Changes): Promise<void> {
    const { query, id } = this;
    for (const batch of batchesOf(blobs)) {
      const rows = batch.map((_, row) => `($1, $${3 * row + 2}, $${3 * row + 3}, $${3 * row + 4})`);
      const values = batch.flatMap(({ blob, position, data }) => [blob, position, data]);
      await query(`insert into mcpsh_chunks values ${rows.join()}`, id, ...values);
    }
    // A path can be too long for an index, so its hash is the key.
    await query(
      `with put as (
         insert into mcpsh_entries select $1, * from unnest($2::text[], $3::text[], $4::text[])
         on conflict (volume, key) do update set entry = excluded.entry, blob = excluded.blob
       ), removed as (delete from mcpsh_entries where volume = $1 and key = any($5))
       update mcpsh_volumes set revision = revision + 1 where id = $1`,
      id,
      put.map(({ path }) => idOf(path)),
      put.map((entry) => JSON.stringify(entry)),
      put.map((entry) => (entry.type === "file" ? entry.blob : null)),
      removed.map((path) => idOf(path)),
    );
    await query(
      `delete from mcpsh_chunks where volume = $1 and blob = any(array(
         select blob from mcpsh_chunks where volume = $1 except select blob from mcpsh_entries where volume = $1))`,
      id,
    );
  }
}

/** Small files travel together, and large ones in pieces. */
function* batchesOf(blobs: Changes["blobs"]): Generator<Chunk[]> {
  let batch: Chunk[] = [];
  let bytes = 0;
  for (const [blob, content] of blobs) {
    for (let position = 0; position < content.length; position += chunkBytes) {
      const data = content.subarray(position, position + chunkBytes);
      batch.push({ blob, position, data });
      bytes += data.length;
      if (bytes < chunkBytes && batch.length < rowsPerInsert) continue;
      yield batch;
      batch = [];
      bytes = 0;
    }
  }
  if (batch.length > 0) yield batch;
}
