import { messageOf } from "../../../bash/runtime/errors.js";
import type { AuditEvent } from "../../../tools/policy/control.js";
import type { Database } from "./database.js";

const maxWaitingChars = 16 * 1024 * 1024;

/** The audit trail as rows. Events wait in memory while the database is down, and go with the next. */
export class AuditTable {
  private readonly database: Database;
  private readonly warn: (message: string) => void;
  private readonly waiting: string[] = [];
  private waitingChars = 0;
  private last: Promise<void> = Promise.resolve();
  /** The write that has yet to start, which every new event joins. */
  private next: Promise<void> | undefined;

  constructor(database: Database, warn: (message: string) => void) {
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
    this.next ??= this.last.then(() => this.write());
    this.last = this.next;
    return this.next;
  }

  private async write(): Promise<void> {
    this.next = undefined;
    const events = [...this.waiting];
    if (events.length === 0) return;
    try {
      await this.database.query("insert into mcpsh_audit (event) select unnest($1::jsonb[])", events);
      for (const text of this.waiting.splice(0, events.length)) this.waitingChars -= text.length;
    } catch (error) {
      this.warn(`${events.length} audit events are not written yet: ${messageOf(error)}`);
    }
  }
}

/** `jsonb` refuses NUL and lone surrogates. An escaped backslash is matched so that it is passed over. */
function forJsonb(json: string): string {
  return json.replace(/\\(?:\\|u0000|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : "\ufffd"));
}
