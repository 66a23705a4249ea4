import { Console } from "./console.js";
import { Database } from "./database.js";
import { SqliteEngine } from "./engine.js";
import { Format, type RowMode, type TableMode, tableModes } from "./format.js";
import { defineFunctions } from "./functions.js";
import type { SqliteHost } from "./host.js";
import type { SqliteTask } from "./protocol.js";
import { queryPlan, type RowLayout, rowLayout } from "./rows.js";
import { defineSeries } from "./series.js";
import { nullValue, type SqlStatement, type SqlValue } from "./statement.js";
import { tableLines } from "./tables.js";
import { openFlags, VirtualFiles } from "./virtual-files.js";

const lengthLimit = 0;
const stepsBetweenFlushes = 100_000;

/** The state of one sqlite3 command: its connection, its settings and its output. */
export class Cli {
  readonly engine: SqliteEngine;
  readonly host: SqliteHost;
  readonly files: VirtualFiles;
  readonly console: Console;
  readonly format = new Format();
  readonly switches = { bail: false, echo: false, changes: false, timer: false };
  readonly parameters = new Map<string, SqlValue>();
  /** Output goes back to stdout after the next statement, as `.once` has it. */
  redirectsOnce = false;
  private source: { path: string; flags: number };
  private connection: Database | undefined;
  private readonly maxValueSize: number;

  constructor({ module, invocation, timeZone, maxValueSize }: SqliteTask, host: SqliteHost) {
    this.host = host;
    this.engine = new SqliteEngine(module, host, timeZone);
    this.files = new VirtualFiles(this.engine);
    this.console = new Console(host, this.files);
    this.maxValueSize = Math.min(maxValueSize, 2 ** 30);
    this.source = { path: invocation.database, flags: accessFlags(invocation) };
  }

  /** It opens on first use, so that `sqlite3 x.db .help` makes no file. */
  get database(): Database {
    this.connection ??= this.connect();
    return this.connection;
  }

  open(path: string, access: Access): void {
    this.close();
    this.source = { path, flags: accessFlags(access) };
    this.connection = this.connect();
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  redirect(path: string | undefined): void {
    this.console.flush();
    this.host.ask("redirect", path);
    this.redirectsOnce = false;
  }

  /** Runs statements up to the first that fails, and shows their results. */
  execute(sql: string): void {
    const { database, console, engine } = this;
    const start = performance.now();
    for (const statement of database.statements(sql)) {
      for (const [index, name] of statement.parameters.entries())
        statement.bind(index, this.parameters.get(name) ?? nullValue);
      this.show(statement);
    }
    if (this.switches.timer) console.print(`Run Time: real ${((performance.now() - start) / 1000).toFixed(6)}\n`);
    if (this.switches.changes) {
      const [last, total] = [engine.api.changes(database.pointer), engine.api.total_changes(database.pointer)];
      console.print(`changes: ${last}   total_changes: ${total}\n`);
    }
  }

  printRows(rows: Iterable<SqlValue[]>, { start = "", row, between = "", end }: RowLayout): void {
    let count = 0;
    for (const values of rows) this.console.print((count++ === 0 ? start : between) + row(values));
    if (end) this.console.print(end(count));
  }

  private show(statement: SqlStatement): void {
    const { format, console } = this;
    const { columns } = statement;
    if (columns.length === 0) while (statement.step());
    else if (statement.isQueryPlan) console.print(queryPlan([...statement.rows()]));
    else if (tableModes.includes(format.mode as TableMode)) {
      for (const line of tableLines(format.mode as TableMode, format, columns, statement.rows(), this.host))
        console.print(line);
    } else this.printRows(statement.rows(), rowLayout(format.mode as RowMode, format, columns, this.database));
  }

  private connect(): Database {
    const { engine, console } = this;
    const { path, flags } = this.source;
    const database = new Database(engine, path, flags);
    database.onDoubleQuotes = (word) =>
      console.printError(
        `Warning: no column is named ${word}, so it was read as a string. Strings take 'single quotes'.`,
      );
    engine.api.limit(database.pointer, lengthLimit, this.maxValueSize);
    // A write is busy only when its copy of the file is stale, and one more try reads the file again.
    engine.api.busy_handler(
      database.pointer,
      engine.callback("iii", (_: number, tries: number) => tries === 0),
      0,
    );
    engine.api.progress_handler(
      database.pointer,
      stepsBetweenFlushes,
      engine.callback("ii", () => console.flushIfDue()),
      0,
    );
    defineFunctions(database);
    defineSeries(database);
    return database;
  }
}

interface Access {
  readOnly: boolean;
  mustExist: boolean;
}

function accessFlags({ readOnly, mustExist }: Access): number {
  return openFlags.uri | (readOnly ? openFlags.readOnly : openFlags.readWrite | (mustExist ? 0 : openFlags.create));
}
