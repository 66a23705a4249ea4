import { type AST, parseTOML } from "toml-eslint-parser";
import { ShellError } from "../../../runtime/errors.js";
import { applySplices, endOfLine, isSame, marginAt, type Splice, successors } from "./splices.js";
import { inline, isTables, keyText, sections } from "./toml-write.js";
import type { DataValue, Mapping, Path } from "./value.js";

const keysOf = ({ key }: AST.TOMLKeyValue): string[] =>
  key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));

const dotted = (path: Path): string => path.flatMap((key) => (typeof key === "string" ? keyText(key) : [])).join(".");

/** Changes the text of a TOML file where its data changes, and nowhere else. */
export function editToml(text: string, oldRoot: DataValue, freshRoot: DataValue): string {
  // This parser, which tells where values are, takes over a hundred times the memory of its text.
  if (text.length > 1024 * 1024) throw new ShellError("TOML of over 1 MB cannot be edited");
  const splices: Splice[] = [];
  const pairs = new Map<string, AST.TOMLKeyValue>();
  /** Where the last line of each table that has a heading ends. */
  const tables = new Map<string, number>([["[]", -1]]);
  /** The lines of each table or value, with those of all that is inside it. */
  const extents = new Map<string, Splice[]>();
  const register = (path: Path, [start, end]: AST.Range): void => {
    const lines: Splice = [start - (marginAt(text, start)?.length ?? 0), endOfLine(text, end) + 1, ""];
    for (let length = 1; length <= path.length; length++) {
      const id = JSON.stringify(path.slice(0, length));
      if (!extents.get(id)?.push(lines)) extents.set(id, [lines]);
    }
  };
  for (const item of parseTOML(text).body[0].body) {
    const [base, body] = item.type === "TOMLTable" ? [item.resolvedKey, item.body] : [[], [item]];
    tables.set(JSON.stringify(base), endOfLine(text, item.range[1]));
    register(base, item.range);
    for (const pair of body) {
      pairs.set(JSON.stringify([...base, ...keysOf(pair)]), pair);
      register([...base, ...keysOf(pair)], pair.range);
    }
  }

  const replace = (node: AST.TOMLContentNode, old: DataValue | undefined, fresh: DataValue): void => {
    if (isSame(old, fresh)) return;
    if (
      node.type === "TOMLArray" &&
      Array.isArray(old) &&
      Array.isArray(fresh) &&
      old.length > 0 &&
      fresh.length >= old.length
    ) {
      for (const [index, element] of node.elements.entries()) replace(element, old[index], fresh[index] as DataValue);
      const [start, end] = (node.elements.at(-1) as AST.TOMLContentNode).range;
      const gap = marginAt(text, start)?.replace(/^/, "\n") ?? " ";
      splices.push([
        end,
        end,
        fresh
          .slice(old.length)
          .map((item) => `,${gap}${inline(item)}`)
          .join(""),
      ]);
    } else {
      // A date is a string to jq, and stays a date here.
      const isDate =
        node.type === "TOMLValue" &&
        "datetime" in node &&
        typeof fresh === "string" &&
        /^\d[\d:.TZ+-]{7,}$/.test(fresh);
      splices.push([...node.range, isDate ? fresh : inline(fresh)]);
    }
  };
  const appendSections = (at: number, written: string[]): number =>
    splices.push([at, at, written.map((section) => `\n${section}`).join("")]);
  const add = (path: Path, value: DataValue): void => {
    const base = path.findLastIndex((_, length) => tables.has(JSON.stringify(path.slice(0, length))));
    const end = tables.get(JSON.stringify(path.slice(0, base))) as number;
    const line = (): string => `${dotted(path.slice(base))} = ${inline(value)}`;
    if (base === 0 && value instanceof Map) appendSections(text.length, sections(value, dotted(path), false));
    else if (base === 0 && isTables(value))
      appendSections(
        text.length,
        value.flatMap((item) => sections(item, dotted(path), true)),
      );
    else splices.push([end + 1, end + 1, `${line()}\n`]);
  };
  const visit = (path: Path, old: DataValue | undefined, fresh: DataValue | undefined): void => {
    if (isSame(old, fresh)) return;
    const id = JSON.stringify(path);
    const pair = pairs.get(id);
    if (pair && fresh !== undefined) replace(pair.value, old, fresh);
    else if (old instanceof Map && fresh instanceof Map) {
      for (const key of new Set([...old.keys(), ...fresh.keys()])) visit([...path, key], old.get(key), fresh.get(key));
    } else if (isTables(old) && isTables(fresh)) {
      for (const [index, item] of successors(old, fresh).entries()) visit([...path, index], old[index], item);
      const end = Math.min(text.length, extents.get(id)?.at(-1)?.[1] ?? text.length);
      appendSections(
        end,
        fresh.slice(old.length).flatMap((item: Mapping) => sections(item, dotted(path), true)),
      );
    } else {
      for (const lines of extents.get(id) ?? []) splices.push(lines);
      if (fresh !== undefined) add(path, fresh);
    }
  };
  visit([], oldRoot, freshRoot);
  return applySplices(text, splices);
}
