/** An address in the instance's memory. */
export type Pointer = number;

export const codes = {
  ok: 0,
  error: 1,
  busy: 5,
  ioError: 10,
  notFound: 12,
  cannotOpen: 14,
  constraint: 19,
  row: 100,
  done: 101,
  shortRead: 522,
} as const;

export const types = { integer: 1, real: 2, text: 3, blob: 4, null: 5 } as const;

/** As a destructor: SQLite must copy the value. */
export const transient = -1;

/** The part of SQLite's C interface that is used here, without the prefix `sqlite3_`. */
export interface Api {
  initialize(): number;
  libversion(): Pointer;
  sourceid(): Pointer;
  malloc(size: number): Pointer;
  free(memory: Pointer): void;
  vfs_find(name: Pointer): Pointer;
  vfs_register(vfs: Pointer, isDefault: number): number;
  vfs_unregister(vfs: Pointer): number;
  open_v2(name: Pointer, database: Pointer, flags: number, vfs: Pointer): number;
  close_v2(database: Pointer): number;
  _wasm_db_config_ip(database: Pointer, option: number, value: number, result: Pointer): number;
  limit(database: Pointer, which: number, value: number): number;
  busy_handler(database: Pointer, handler: Pointer, data: Pointer): number;
  progress_handler(database: Pointer, steps: number, handler: Pointer, data: Pointer): void;
  errmsg(database: Pointer): Pointer;
  error_offset(database: Pointer): number;
  get_autocommit(database: Pointer): number;
  changes(database: Pointer): number;
  total_changes(database: Pointer): number;
  db_readonly(database: Pointer, schema: Pointer): number;
  serialize(database: Pointer, schema: Pointer, size: Pointer, flags: number): Pointer;
  complete(sql: Pointer): number;
  keyword_check(word: Pointer, length: number): number;
  prepare_v2(database: Pointer, sql: Pointer, length: number, statement: Pointer, tail: Pointer): number;
  stmt_isexplain(statement: Pointer): number;
  step(statement: Pointer): number;
  reset(statement: Pointer): number;
  finalize(statement: Pointer): number;
  bind_parameter_count(statement: Pointer): number;
  bind_parameter_name(statement: Pointer, index: number): Pointer;
  bind_text(statement: Pointer, index: number, text: Pointer, length: number, destructor: number): number;
  bind_blob(statement: Pointer, index: number, data: Pointer, length: number, destructor: number): number;
  bind_int64(statement: Pointer, index: number, value: bigint): number;
  bind_double(statement: Pointer, index: number, value: number): number;
  bind_null(statement: Pointer, index: number): number;
  column_count(statement: Pointer): number;
  column_name(statement: Pointer, index: number): Pointer;
  column_type(statement: Pointer, index: number): number;
  column_text(statement: Pointer, index: number): Pointer;
  column_bytes(statement: Pointer, index: number): number;
  create_function(
    database: Pointer,
    name: Pointer,
    argumentCount: number,
    flags: number,
    data: Pointer,
    call: Pointer,
    step: Pointer,
    final: Pointer,
  ): number;
  value_type(value: Pointer): number;
  value_text(value: Pointer): Pointer;
  value_bytes(value: Pointer): number;
  value_int64(value: Pointer): bigint;
  result_int64(context: Pointer, value: bigint): void;
  result_text(context: Pointer, text: Pointer, length: number, destructor: number): void;
  result_blob(context: Pointer, data: Pointer, length: number, destructor: number): void;
  result_error(context: Pointer, text: Pointer, length: number): void;
  create_module(database: Pointer, name: Pointer, module: Pointer, data: Pointer): number;
  declare_vtab(database: Pointer, sql: Pointer): number;
}
