import { ShellError } from "../../runtime/errors.js";
import { byteLength } from "../../text/text.js";
import { codes, type Pointer } from "./api.js";
import type { SqliteEngine } from "./engine.js";
import { SqlError, SqlStatement } from "./statement.js";

const doubleQuotedStrings = { inQueries: 1013, inSchema: 1014 };

/** A connection. */
export class Database {
  readonly engine: SqliteEngine;
  readonly pointer: Pointer;
  /** Told of each statement that takes a word in double quotes for a string. */
  onDoubleQuotes: ((word: string) => void) | undefined;
  /** Room for two results. */
  private readonly results: Pointer;

  constructor(engine: SqliteEngine, path: string, flags: number) {
    this.engine = engine;
    this.results = engine.struct([0, 0]);
    const code = engine.api.open_v2(engine.borrow(path), this.results, flags, 0);
    this.pointer = engine.int(this.results);
    if (code !== codes.ok) {
      throw new ShellError(`unable to open database "${path}": ${new SqlError(engine, this.pointer).message}`);
    }
    // This build's default is twice the usual one.
    this.run("PRAGMA page_size=4096");
  }

  /** Compiles the statements of a script one at a time, since each may depend on those before. */
  *statements(sql: string): Generator<SqlStatement> {
    const { engine } = this;
    const start = engine.string(sql);
    try {
      for (let next = start; engine.bytes[next] !== 0; ) {
        this.compile(next);
        const pointer = engine.int(this.results);
        next = engine.int(this.results + 4);
        if (pointer === 0) continue;
        const statement = new SqlStatement(engine, this.pointer, pointer);
        try {
          yield statement;
        } finally {
          statement.finalize();
          this.allowDoubleQuotes(false);
        }
      }
    } finally {
      this.allowDoubleQuotes(false);
      engine.api.free(start);
    }
  }

  /** Runs a script and gives its rows as text. */
  run(sql: string, ...parameters: string[]): string[][] {
    const rows: string[][] = [];
    for (const statement of this.statements(sql)) {
      for (const [index, text] of parameters.entries()) statement.bindText(index, text);
      for (const row of statement.rows()) rows.push(row.map(({ text }) => text));
    }
    return rows;
  }

  /** The name, in quotes only if it needs them. */
  identifier(name: string): string {
    const { engine } = this;
    const isPlain = /^[A-Za-z_]\w*$/.test(name) && !engine.api.keyword_check(engine.borrow(name), byteLength(name));
    return isPlain ? name : quoteName(name);
  }

  /** The bytes of a database's file. */
  serialize(schema: string): Uint8Array {
    const { engine } = this;
    const data = engine.api.serialize(this.pointer, engine.borrow(schema), this.results, 0);
    const size = engine.int(this.results);
    if (size < 0 || (size > 0 && data === 0)) throw new ShellError(`cannot read the database "${schema}"`);
    const copy = Buffer.from(engine.bytes.subarray(data, data + size));
    engine.api.free(data);
    return copy;
  }

  /** An open transaction is rolled back. */
  close(): void {
    this.engine.api.close_v2(this.pointer);
  }

  /**
   * Most builds of sqlite3 read "word" as a string if there is no such column, which hides a mistyped name.
   * Here that is a second try, with a warning.
   */
  private compile(sql: Pointer): void {
    const { engine, pointer, results } = this;
    const failure = (): SqlError | undefined => {
      if (engine.api.prepare_v2(pointer, sql, -1, results, results + 4) === codes.ok) return undefined;
      const offset = engine.api.error_offset(pointer);
      return new SqlError(engine, pointer, {
        sql: engine.text(sql),
        offset: offset < 0 ? -1 : engine.text(sql, offset).length,
      });
    };
    const error = failure();
    if (!error) return;
    const word = /no such column: (".*") - should this be a string literal/s.exec(error.message)?.[1];
    if (word === undefined) throw error;
    this.allowDoubleQuotes(true);
    const second = failure();
    if (second) throw second;
    this.onDoubleQuotes?.(word);
  }

  private allowDoubleQuotes(allowed: boolean): void {
    for (const option of Object.values(doubleQuotedStrings)) {
      this.engine.api._wasm_db_config_ip(this.pointer, option, Number(allowed), 0);
    }
  }
}

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
