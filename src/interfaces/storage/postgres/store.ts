import { KeyedMutex } from "../keyed-mutex.js";
import { type Changes, keyLifetimeMs, type Store, type Volume, writeLocked } from "../store.js";
import { AuditTable } from "./audit.js";
import { PostgresDatabase } from "./database.js";
import { fitsOneStatement, PostgresVolume, writeAt } from "./volume.js";

export class PostgresStore implements Store {
  readonly database: PostgresDatabase;
  readonly audit: AuditTable;
  /** Callers queue here, so that they hold no connection while they wait for a volume's lock. */
  private readonly mutex = new KeyedMutex();

  static async open(url: string, warn: (message: string) => void): Promise<PostgresStore> {
    return new PostgresStore(await PostgresDatabase.open(url), warn);
  }

  private constructor(database: PostgresDatabase, warn: (message: string) => void) {
    this.database = database;
    this.audit = new AuditTable(database, warn);
  }

  async revision(id: string): Promise<number> {
    const sql = "select revision from mcpsh_volumes where id = $1";
    return (await this.database.query<{ revision: number }>(sql, id))[0]?.revision ?? 0;
  }

  withVolume<T>(id: string, work: (volume: Volume) => Promise<T>): Promise<T> {
    return this.mutex.run(id, () =>
      this.database.transaction(async (query) => work(await PostgresVolume.lock(query, id))),
    );
  }

  writeAt(id: string, revision: number, changes: Changes): Promise<boolean> {
    // At revision 0 the volume may have no row yet.
    if (revision === 0 || !fitsOneStatement(changes)) return writeLocked(this, id, revision, changes);
    return this.mutex.run(id, () => writeAt(this.database.query, id, revision, changes));
  }

  async rememberKey(id: string, formerId = id): Promise<boolean> {
    const known = await this.database.query(
      `with noted as (insert into mcpsh_marks values ($1) on conflict (id) do update set marked_at = now())
       select from mcpsh_marks where id in ($1, $2)`,
      id,
      formerId,
    );
    return known.length > 0;
  }

  async forgetOldKeys(): Promise<void> {
    await this.database.query("delete from mcpsh_marks where marked_at < $1", new Date(Date.now() - keyLifetimeMs));
  }

  async check(): Promise<void> {
    await this.database.query("select");
  }

  async close(): Promise<void> {
    await this.audit.flush();
    await this.database.close();
  }
}
