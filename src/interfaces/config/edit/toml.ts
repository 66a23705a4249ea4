import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { isObject } from "../../../bash/text/json.js";
import { cut, withValueAt } from "./splice.js";

/** A table's header or an assignment, with its whole key. */
interface Statement {
  key: string[];
  range: [number, number];
  assigned?: AST.TOMLContentNode;
}

function statementsOf(nodes: (AST.TOMLKeyValue | AST.TOMLTable)[], outer: string[] = []): Statement[] {
  return nodes.flatMap((node): Statement[] => {
    if (node.type === "TOMLKeyValue") {
      return [{ key: [...outer, ...getStaticTOMLValue(node.key)], range: node.range, assigned: node.value }];
    }
    const key = node.resolvedKey.map(String);
    return [{ key, range: [node.range[0], node.key.range[1]] }, ...statementsOf(node.body, key)];
  });
}

function startsWith(key: string[], start: string[]): boolean {
  return start.every((name, index) => key[index] === name);
}

function keyText(key: string[]): string {
  return key.map((name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name))).join(".");
}

function assignments(fields: object): string[] {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${keyText([name])} = ${inline(value)}`);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return isObject(value) ? `{ ${assignments(value).join(", ")} }` : JSON.stringify(value);
}

function removed(text: string, { range: [start, end], assigned }: Statement): string {
  return cut(text, start, assigned ? end : end + (/^\s*\]\]?/.exec(text.slice(end))?.[0].length ?? 0));
}

/** Sets the value at the key, or removes the key. */
export function editToml(text: string, key: string[], value: unknown, newline: string): string {
  const statements = statementsOf(parseTOML(text).body[0].body);
  const holder = statements.find((statement) => statement.assigned && startsWith(key, statement.key));
  const inner = key.slice(holder?.key.length);
  if (holder?.assigned && (value !== undefined || inner.length > 0)) {
    const [start, end] = holder.assigned.range;
    return (
      text.slice(0, start) + inline(withValueAt(getStaticTOMLValue(holder.assigned), inner, value)) + text.slice(end)
    );
  }
  const old = statements.filter((statement) => startsWith(statement.key, key));
  if (old.length > 0) return editToml(old.reduceRight(removed, text), key, value, newline);
  if (value === undefined) return text;

  const tables = Array.isArray(value) ? value : [value];
  if (tables.length > 0 && tables.every(isObject)) {
    const header = Array.isArray(value) ? `[[${keyText(key)}]]` : `[${keyText(key)}]`;
    const blocks = [text.trimEnd(), ...tables.map((table) => [header, ...assignments(table)].join(newline))];
    return blocks.filter(Boolean).join(newline + newline) + newline;
  }
  // Any other value goes under the header of the nearest table around it.
  const around = statements.filter((statement) => !statement.assigned && startsWith(key, statement.key));
  const table = around.sort((one, other) => one.key.length - other.key.length).at(-1);
  const line = `${keyText(key.slice(table?.key.length))} = ${inline(value)}${newline}`;
  if (!table) return line + text;
  const lineEnd = text.indexOf("\n", table.range[1]);
  return lineEnd < 0 ? text + newline + line : text.slice(0, lineEnd + 1) + line + text.slice(lineEnd + 1);
}
