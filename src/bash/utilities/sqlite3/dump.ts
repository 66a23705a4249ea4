import type { Cli } from "./cli.js";
import { quoteName, quoteText } from "./database.js";
import { endStatement } from "./schema.js";
import { sqlLiteral } from "./values.js";
import { takeFlags } from "./words.js";

/** `.dump`: the SQL that makes the database again. */
export function dump(cli: Cli, args: string[]): void {
  const { database, console } = cli;
  const { flags, operands } = takeFlags(args, ["data-only", "nosys"]);
  const withSchema = !flags.has("data-only");
  // A virtual table's data is in tables named after it.
  const fits = operands.map(
    (_, index) => `name LIKE ?${index + 1} OR EXISTS (SELECT 1 FROM sqlite_schema
      WHERE name LIKE ?${index + 1} AND sql LIKE 'CREATE VIRTUAL TABLE%' AND substr(o.name, 1, length(name) + 1) = name || '_')`,
  );
  const select = (condition: string, order: string): string[][] =>
    database.run(
      `SELECT name, sql FROM sqlite_schema o WHERE (${fits.join(" OR ") || 1}) AND sql NOT NULL AND ${condition} ORDER BY ${order}`,
      ...operands,
    );
  const tables = select("type = 'table'", "name = 'sqlite_sequence', rowid");
  const isVirtual = (sql = ""): boolean => sql.startsWith("CREATE VIRTUAL TABLE");
  let isSchemaWritable = false;
  const unlockSchema = (): void => {
    if (!isSchemaWritable) console.print("PRAGMA writable_schema=ON;\n");
    isSchemaWritable = true;
  };

  if (tables.some(([, sql]) => isVirtual(sql))) {
    console.print("/* WARNING: Script requires that SQLITE_DBCONFIG_DEFENSIVE be disabled */\n");
  }
  if (withSchema) console.print("PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n");
  for (const [name = "", sql = ""] of tables) {
    if (name.startsWith("sqlite_") && flags.has("nosys")) continue;
    if (name === "sqlite_sequence") {
      if (database.run("SELECT 1 FROM sqlite_sequence LIMIT 1").length === 0) continue;
      unlockSchema();
      console.print("CREATE TABLE IF NOT EXISTS sqlite_sequence(name,seq);\nDELETE FROM sqlite_sequence;\n");
    } else if (name.startsWith("sqlite_stat")) console.print(withSchema ? "ANALYZE sqlite_schema;\n" : "");
    else if (withSchema && isVirtual(sql)) {
      unlockSchema();
      const values = ["'table'", quoteText(name), quoteText(name), 0, quoteText(sql)];
      console.print(`INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES(${values});\n`);
    } else if (withSchema) console.print(endStatement(sql.replace(/^CREATE TABLE (?=['"])/, "$&IF NOT EXISTS ")));
    if (!isVirtual(sql)) dumpRows(cli, name);
  }
  if (withSchema)
    for (const [, sql = ""] of select("type != 'table'", "type DESC, rowid")) console.print(endStatement(sql));
  if (isSchemaWritable) console.print("PRAGMA writable_schema=OFF;\n");
  if (withSchema) console.print("COMMIT;\n");
}

function dumpRows(cli: Cli, table: string): void {
  const { database } = cli;
  // This leaves out generated columns, as INSERT does.
  const columns = database
    .run("SELECT name FROM pragma_table_info(?1, 'main')", table)
    .map(([name = ""]) => quoteName(name));
  const start = `INSERT INTO ${database.identifier(table)} VALUES(`;
  for (const statement of database.statements(`SELECT ${columns} FROM main.${quoteName(table)}`)) {
    cli.printRows(statement.rows(), { row: (values) => `${start}${values.map(sqlLiteral)});\n` });
  }
}
