import { now } from "../../runtime/scheduler.js";
import type { SqliteHost } from "./host.js";
import type { VirtualFiles } from "./virtual-files.js";

const bufferSize = 128 * 1024;
/** Output waits no longer than this, so that a later query that runs to the deadline does not take it along. */
const flushMs = 50;

/** The worker's stdout and stderr. Whatever was committed before a line is saved before anyone can read that line. */
export class Console {
  private pending = "";
  private due = 0;
  private readonly host: SqliteHost;
  private readonly files: VirtualFiles;

  constructor(host: SqliteHost, files: VirtualFiles) {
    this.host = host;
    this.files = files;
  }

  print(text: string): void {
    if (this.pending === "") this.due = now() + flushMs;
    this.pending += text;
    if (this.pending.length > bufferSize) this.flush();
  }

  printError(line: string): void {
    this.flush();
    this.host.ask("printError", `${line}\n`);
  }

  flushIfDue(): void {
    if (this.pending !== "" && now() > this.due) this.flush();
  }

  flush(): void {
    const { pending } = this;
    if (pending === "") return;
    this.pending = "";
    this.files.save();
    this.host.ask("print", pending);
  }
}
