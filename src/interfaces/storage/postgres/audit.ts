import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../../bash/runtime/errors.js";
import { count } from "../../../bash/text/prose.js";
import type { AuditEvent } from "../../../tools/policy/control.js";
import type { PostgresDatabase } from "./database.js";

const maxWaitingChars = 16 * 1024 * 1024;
const insert = `with added as (insert into mcpsh_audit (event) select jsonb_array_elements($1) returning id)
  select max(id) as id from added`;
/** A batch is written atomically, so finding its first event shows that all of it was written. */
const isWritten = "select from mcpsh_audit where event = $1 and id > $2 limit 1";

/** The audit trail as rows. Events wait in memory while the database is down, and go with the next. */
export class AuditTable {
  private readonly database: PostgresDatabase;
  private readonly warn: (message: string) => void;
  private readonly waiting: string[] = [];
  private waitingChars = 0;
  /** How many of the waiting events were in a write that failed, and may have taken effect anyway. */
  private tried = 0;
  /** The newest row known. It bounds the search for a batch whose write was not confirmed. */
  private lastId: string | undefined;
  private last: Promise<void> = Promise.resolve();
  /** The write that has yet to start, which every new event joins. */
  private next: Promise<void> | undefined;

  constructor(database: PostgresDatabase, warn: (message: string) => void) {
    this.database = database;
    this.warn = warn;
  }

  append(event: AuditEvent): void {
    if (this.waitingChars > maxWaitingChars) throw new Error("too many are waiting for the database");
    const text = forJsonb(JSON.stringify(event));
    this.waiting.push(text);
    this.waitingChars += text.length;
    void this.flush();
  }

  /** Settles once the events so far have been tried. It never rejects. */
  flush(): Promise<void> {
    // The pause lets the calls that end in the same turn of the event loop share one commit.
    this.next ??= this.last.then(() => setImmediate()).then(() => this.write());
    this.last = this.next;
    return this.next;
  }

  private async write(): Promise<void> {
    this.next = undefined;
    if (this.waiting.length === 0) return;
    const { query } = this.database;
    try {
      this.lastId ??= await this.idFrom("select coalesce(max(id), 0) as id from mcpsh_audit");
      if (this.tried > 0 && (await query(isWritten, this.waiting[0], this.lastId)).length > 0) this.dropTried();
      this.tried = this.waiting.length;
      this.lastId = await this.idFrom(insert, `[${this.waiting.join()}]`);
      this.dropTried();
    } catch (error) {
      this.warn(`${count(this.waiting.length, "audit event")} could not be written yet: ${messageOf(error)}`);
    }
  }

  private async idFrom(sql: string, ...values: unknown[]): Promise<string | undefined> {
    return (await this.database.query<{ id: string | null }>(sql, ...values))[0]?.id ?? undefined;
  }

  private dropTried(): void {
    for (const text of this.waiting.splice(0, this.tried)) this.waitingChars -= text.length;
    this.tried = 0;
  }
}

/** `jsonb` refuses NUL and lone surrogates. An escaped backslash is matched so that it is passed over. */
function forJsonb(json: string): string {
  return json.replace(/\\(?:\\|u0000|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : "\ufffd"));
}
