import { compareText } from "../../text/text.js";
import type { Cli } from "./cli.js";
import { type Database, quoteName } from "./database.js";
import { SqlError } from "./statement.js";
import { nameColumns } from "./tables.js";
import { takeFlags } from "./words.js";

type Entry = [schema: string, type: string, name: string, sql: string];

/** The entries of every open database's schema that fit a condition on `?1`. */
function entries(database: Database, condition: string, pattern: string): Entry[] {
  return database.run("PRAGMA database_list").flatMap(([, schema = ""]) => {
    const query = `SELECT ?2, type, name, sql FROM ${quoteName(schema)}.sqlite_schema WHERE ${condition} ORDER BY rowid`;
    return database.run(query, pattern, schema) as Entry[];
  });
}

function printNames({ database, console }: Cli, condition: string, pattern: string): void {
  const found = entries(database, `name NOT LIKE 'sqlite^_%' ESCAPE '^' AND ${condition}`, pattern);
  console.print(
    nameColumns(found.map(([schema, , name]) => (schema === "main" ? name : `${schema}.${name}`)).sort(compareText)),
  );
}

export function listTables(cli: Cli, [pattern = "%"]: string[]): void {
  printNames(cli, "type IN ('table', 'view') AND name LIKE ?1", pattern);
}

/** The pattern may be part of the index's name, as in sqlite3 3.53, or its table, as in earlier ones. */
export function listIndexes(cli: Cli, [pattern = "%"]: string[]): void {
  printNames(cli, "type = 'index' AND (name LIKE '%' || ?1 || '%' OR tbl_name LIKE ?1)", pattern);
}

export function listDatabases({ database, engine, console }: Cli): void {
  for (const [, name = "", file] of database.run("PRAGMA database_list")) {
    const isReadOnly = engine.api.db_readonly(database.pointer, engine.borrow(name));
    console.print(`${name}: ${file || '""'} ${isReadOnly ? "r/o" : "r/w"}\n`);
  }
}

export function showSchema({ database, console }: Cli, args: string[]): void {
  const { flags, operands } = takeFlags(args, ["nosys", "indent"]);
  const [pattern = "%"] = operands;
  const subject = pattern.includes(".") ? "?2 || '.' || lower(tbl_name)" : "lower(tbl_name)";
  const fits = `${subject} ${/[*?[]/.test(pattern) ? "GLOB" : "LIKE"} ?1`;
  const condition = `sql NOT NULL AND ${fits}${flags.has("nosys") ? " AND name NOT LIKE 'sqlite^_%' ESCAPE '^'" : ""}`;
  for (const [schema, type, name, sql] of entries(database, condition, pattern)) {
    const prefix = schema === "main" ? "" : `${database.identifier(schema)}.`;
    const qualified = sql.replace(/^CREATE (?:UNIQUE |VIRTUAL )?\w+ /, (start) => start + prefix);
    const hasHiddenColumns = type === "view" || sql.startsWith("CREATE VIRTUAL");
    console.print(endStatement(qualified + (hasHiddenColumns ? columnsComment(database, schema, prefix, name) : "")));
  }
}

function columnsComment(database: Database, schema: string, prefix: string, name: string): string {
  try {
    const columns = database.run("SELECT name FROM pragma_table_info(?1, ?2)", name, schema);
    return `\n/* ${prefix}${database.identifier(name)}(${columns.map(([column = ""]) => database.identifier(column))}) */`;
  } catch (error) {
    // A view may name a table that is gone.
    if (error instanceof SqlError) return "";
    throw error;
  }
}

/** The semicolon must not land in a comment. */
export function endStatement(sql: string): string {
  return /--[^\n']*$/.test(sql) ? `${sql}\n;\n` : `${sql};\n`;
}
