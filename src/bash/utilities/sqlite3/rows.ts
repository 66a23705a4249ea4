import { displayWidth } from "../../text/display-width.js";
import { types } from "./api.js";
import type { Database } from "./database.js";
import type { Format, RowMode } from "./format.js";
import { type SqlValue, textValue } from "./statement.js";
import { csvField, escapable, htmlText, isNumber, jsonLiteral, plainText, sqlLiteral } from "./values.js";

/** A mode that prints each row as it comes. Without rows, only `count` prints anything. */
export interface RowLayout {
  start?: string;
  row(values: SqlValue[]): string;
  between?: string;
  end?(count: number): string;
}

export function rowLayout(mode: RowMode, format: Format, columns: string[], database: Database): RowLayout {
  const { headers, columnSeparator, rowSeparator, nullText, escapes } = format;
  const plain = (value: SqlValue): string => (value.type === types.null ? nullText : plainText(value.text, escapes));
  const separated = (show: (value: SqlValue) => string): RowLayout => {
    const row = (values: SqlValue[]): string => {
      let line = show(values[0] as SqlValue);
      for (let index = 1; index < values.length; index++) line += columnSeparator + show(values[index] as SqlValue);
      return line + rowSeparator;
    };
    return { start: headers ? row(columns.map(textValue)) : "", row };
  };
  switch (mode) {
    case "list":
    case "ascii":
      return separated(plain);
    case "quote":
      return separated(sqlLiteral);
    case "csv":
    case "tabs":
      return separated((value) => {
        if (value.type === types.null) return nullText;
        return isNumber(value) ? value.text : csvField(plain(value), columnSeparator);
      });
    case "json":
    case "jobject": {
      const keys = columns.map((name, index) => `${index === 0 ? "{" : ","}${JSON.stringify(name)}:`);
      const row = (values: SqlValue[]): string =>
        `${values.reduce((text, value, index) => text + keys[index] + jsonLiteral(value), "")}}`;
      const [start, between, end] = mode === "json" ? ["[", ",\n", "]\n"] : ["", "\n", "\n"];
      return { start, row, between, end: (count) => (count > 0 ? end : "") };
    }
    case "line": {
      const width = Math.max(...columns.map(displayWidth));
      const labels = columns.map((name) => `${" ".repeat(width - displayWidth(name))}${name}: `);
      const indent = `\n${" ".repeat(width + 2)}`;
      const row = (values: SqlValue[]): string =>
        values
          .map((value, index) => `${labels[index]}${escapable(plain(value)).replace(/\r?\n(?!$)/g, indent)}\n`)
          .join("");
      return { row, between: "\n" };
    }
    case "html": {
      const row = (tag: string, cells: string[]): string =>
        `<TR>\n${cells.map((cell) => `<${tag}>${htmlText(cell)}\n`).join("")}</TR>\n`;
      return {
        start: headers === false ? "" : row("TH", columns),
        row: (values) =>
          row(
            "TD",
            values.map((value) => (value.type === types.null ? "null" : plain(value))),
          ),
      };
    }
    case "insert": {
      const names = headers ? `(${columns.map((name) => database.identifier(name)).join(",")})` : "";
      const start = `INSERT INTO ${database.identifier(format.tableName)}${names} VALUES(`;
      return { row: (values) => `${start}${values.map(sqlLiteral).join(",")});\n` };
    }
    case "count":
      return { row: () => "", end: (count) => `${count}\n` };
    case "off":
      return { row: () => "" };
  }
}

/** The rows of EXPLAIN QUERY PLAN as a tree. */
export function queryPlan(rows: SqlValue[][]): string {
  const below = (parent: string, indent: string): string => {
    const children = rows.filter((row) => row[1]?.text === parent);
    const lines = children.map(([id, , , detail], index) => {
      const [branch, stem] = index === children.length - 1 ? ["`--", "   "] : ["|--", "|  "];
      return `${indent}${branch}${detail?.text}\n${below(id?.text as string, indent + stem)}`;
    });
    return lines.join("");
  };
  return rows.length > 0 ? `QUERY PLAN\n${below("0", "")}` : "";
}
