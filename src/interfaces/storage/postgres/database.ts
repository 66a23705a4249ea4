import type { Client, ClientConfig, Pool, PoolClient } from "pg";
import { idOf } from "../../../bash/text/ids.js";
import { Secrets } from "../../../tools/sources/secrets.js";
import { ConfigError } from "../../config/errors.js";
import { checkVersion, NoAnswerError, StoreError, StoreFullError } from "../store.js";
import { addColumns, createTables, hasColumns } from "./schema.js";

/** SQL that takes values is prepared once on each connection, so its text must not vary from call to call. */
export type SqlQuery = <Row>(sql: string, ...values: unknown[]) => Promise<Row[]>;

type Driver = typeof import("pg");

/** With their own connections, two gateways fit PgBouncer's default pool of 20. */
const poolSize = 8;
/** The time limit frees the locks of a process that hangs. Poolers refuse it as a start-up parameter. */
const begin = "begin; set local idle_in_transaction_session_timeout = 20000";
const diskFull = "53100";

/** Connections to PostgreSQL. It comes back by itself after an outage, and each fault is a `StoreError`. */
export class PostgresDatabase {
  private readonly driver: Driver;
  private readonly settings: ClientConfig;
  private readonly pool: Pool;
  private readonly secrets = new Secrets();
  private readonly statementNames = new Map<string, string>();
  private prepared: Promise<void> | undefined;

  static async open(url: string): Promise<PostgresDatabase> {
    let driver: Driver;
    // Bundlers take a missing package as optional only inside a `try`.
    try {
      driver = await import("pg");
    } catch {
      throw new ConfigError(
        "store: PostgreSQL needs the package pg. Install it beside mcpsh: npm install pg, with --global if mcpsh is global",
      );
    }
    return new PostgresDatabase(driver, url);
  }

  private constructor(driver: Driver, url: string) {
    this.driver = driver;
    this.secrets.add("store", url);
    this.settings = {
      connectionString: url,
      fallback_application_name: "mcpsh",
      connectionTimeoutMillis: 5000,
      query_timeout: 20_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    };
    this.pool = new driver.Pool({ ...this.settings, max: poolSize, allowExitOnIdle: true });
    // A broken connection fails its own query, or is dropped while idle.
    this.pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  readonly query: SqlQuery = async (sql, ...values) => {
    await this.prepare();
    return this.queryOn(this.pool)(sql, ...values);
  };

  async transaction<T>(work: (query: SqlQuery) => Promise<T>): Promise<T> {
    await this.prepare();
    const client = await this.explained(() => this.pool.connect());
    const query = this.queryOn(client);
    try {
      await query(begin);
      const result = await work(query);
      await query("commit");
      client.release();
      return result;
    } catch (error) {
      // Ending the connection rolls back, even where it is the connection that failed.
      client.release(true);
      throw error;
    }
  }

  /** A connection outside the pool, for locks and notifications that last as long as it does. */
  async connect(): Promise<{ client: Client; query: SqlQuery }> {
    const client = await this.explained(async () => {
      const made = new this.driver.Client(this.settings).on("error", () => {});
      await made.connect();
      return made;
    });
    return { client, query: this.queryOn(client) };
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private prepare(): Promise<void> {
    this.prepared ??= this.setUp().catch((error: unknown) => {
      this.prepared = undefined;
      throw error;
    });
    return this.prepared;
  }

  private async setUp(): Promise<void> {
    const query = this.queryOn(this.pool);
    const [{ found } = { found: null }] = await query<{ found: unknown }>(
      "select to_regclass('mcpsh_format') as found",
    );
    if (!found) await query(createTables);
    const [format] = await query<{ version: number }>("select version from mcpsh_format");
    checkVersion(format?.version);
    if ((await query(hasColumns)).length === 0) await query(addColumns);
  }

  private queryOn(client: Pool | PoolClient | Client): SqlQuery {
    return async (text, ...values) => {
      const name = values.length > 0 ? this.nameOf(text) : undefined;
      return (await this.explained(() => client.query({ name, text, values }), true)).rows;
    };
  }

  private nameOf(sql: string): string {
    const name = this.statementNames.get(sql) ?? `mcpsh_${idOf(sql)}`;
    this.statementNames.set(sql, name);
    return name;
  }

  private async explained<T>(work: () => Promise<T>, isRequest = false): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const { code = "", message, severity, syscall } = error as NodeJS.ErrnoException & { severity?: string };
      if (code === diskFull) throw new StoreFullError();
      // A system error's message names the database's address, which is not for callers.
      const cause = code.startsWith("E") ? code : this.secrets.hideAll(message);
      const mayHaveRun = isRequest && severity !== "ERROR" && syscall !== "connect";
      throw new (mayHaveRun ? NoAnswerError : StoreError)(`the database is unavailable (${cause})`);
    }
  }
}
