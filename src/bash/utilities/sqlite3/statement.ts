import { ShellError } from "../../runtime/errors.js";
import { toBytes } from "../../text/text.js";
import { codes, type Pointer, transient, types } from "./api.js";
import type { SqliteEngine } from "./engine.js";

/** A value as SQLite writes it, so that numbers stay exact. A blob's text is its bytes. */
export interface SqlValue {
  type: number;
  text: string;
}

export const nullValue: SqlValue = { type: types.null, text: "" };
export const textValue = (text: string): SqlValue => ({ type: types.text, text });

export class SqlError extends ShellError {
  /** For a statement that did not compile: its text, and where in it the fault is, or -1. */
  readonly source: { sql: string; offset: number } | undefined;

  constructor(engine: SqliteEngine, database: Pointer, source?: SqlError["source"]) {
    super(engine.text(engine.api.errmsg(database)) + (engine.cause ? ` (${engine.cause})` : ""));
    engine.cause = undefined;
    this.source = source;
  }
}

export class SqlStatement {
  private readonly engine: SqliteEngine;
  private readonly database: Pointer;
  private readonly pointer: Pointer;

  constructor(engine: SqliteEngine, database: Pointer, pointer: Pointer) {
    this.engine = engine;
    this.database = database;
    this.pointer = pointer;
  }

  get isQueryPlan(): boolean {
    return this.engine.api.stmt_isexplain(this.pointer) === 2;
  }

  get columns(): string[] {
    const { engine, pointer } = this;
    const length = engine.api.column_count(pointer);
    return Array.from({ length }, (_, index) => engine.text(engine.api.column_name(pointer, index)));
  }

  get parameters(): string[] {
    const { engine, pointer } = this;
    return Array.from({ length: engine.api.bind_parameter_count(pointer) }, (_, index) => {
      const name = engine.api.bind_parameter_name(pointer, index + 1);
      return name === 0 ? `?${index + 1}` : engine.text(name);
    });
  }

  /** Indexes start at 0. */
  bind(index: number, { type, text }: SqlValue): void {
    const { engine, pointer } = this;
    if (type === types.null) engine.api.bind_null(pointer, index + 1);
    else if (type === types.integer) engine.api.bind_int64(pointer, index + 1, BigInt(text));
    else if (type === types.real) engine.api.bind_double(pointer, index + 1, Number(text.replace("Inf", "Infinity")));
    else if (type === types.text) this.bindText(index, text);
    else {
      const bytes = toBytes(text);
      this.check(engine.api.bind_blob(pointer, index + 1, engine.borrow(bytes), bytes.length, transient));
    }
  }

  bindText(index: number, text: string): void {
    const { engine } = this;
    const address = engine.scratch(text.length + 1);
    const { bytes } = engine;
    // For the short ASCII fields of an import, this loop is several times quicker than an encoder.
    let at = 0;
    for (; at < text.length && text.charCodeAt(at) < 0x80; at++) bytes[address + at] = text.charCodeAt(at);
    const encoded = at < text.length ? toBytes(text) : undefined;
    const start = encoded ? engine.borrow(encoded) : address;
    this.check(engine.api.bind_text(this.pointer, index + 1, start, encoded?.length ?? at, transient));
  }

  /** Whether there is another row. After the last, or a failure, the statement can run again. */
  step(): boolean {
    const { api } = this.engine;
    if (api.step(this.pointer) === codes.row) return true;
    this.check(api.reset(this.pointer));
    return false;
  }

  *rows(): Generator<SqlValue[]> {
    const { engine, pointer } = this;
    const { api } = engine;
    for (let count = 0; this.step(); ) {
      const row: SqlValue[] = [];
      // The first step may compile the statement again, with other columns.
      count ||= api.column_count(pointer);
      for (let index = 0; index < count; index++) {
        const type = api.column_type(pointer, index);
        if (type === types.null) row.push(nullValue);
        else row.push({ type, text: engine.text(api.column_text(pointer, index), api.column_bytes(pointer, index)) });
      }
      yield row;
    }
  }

  finalize(): void {
    this.engine.api.finalize(this.pointer);
  }

  private check(code: number): void {
    if (code !== codes.ok) throw new SqlError(this.engine, this.database);
  }
}
