import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import type { Codec, CodecSettings } from "./codec.js";
import { TextEdit } from "./text-edit.js";
import { checkDepth, type DataValue, isScalar, type Mapping, type Path, scalarText, toJson } from "./value.js";

type Leaf = [path: Path, text: string];

function leavesOf(value: DataValue, path: Path = [], leaves: Leaf[] = []): Leaf[] {
  if (isScalar(value)) leaves.push([path, scalarText(value ?? "")]);
  else for (const [key, item] of value.entries()) leavesOf(item, [...path, key], leaves);
  return leaves;
}

function variableLine([path, text]: Leaf): string {
  const name = path
    .join("_")
    .normalize("NFKD")
    .replace(/[^ -~]/g, "")
    .replace(/\W/g, "_")
    .replace(/^(?=\d|$)/, "_");
  return `${name}=${/^\w*$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`}\n`;
}

export const shell: Codec = { write: (value) => leavesOf(value).map(variableLine).join("") };

const controls: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f" };

const escaped = (text: string): string => text.replace(/[\\\n\r\t\f]/g, (char) => JSON.stringify(char).slice(1, -1));

const unescaped = (text: string): string =>
  text.replace(/\\(?:(u[\da-fA-F]{4}|.)|\n[ \t]*|$)/g, (_, code = "") =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (controls[code] ?? code),
  );

/** A map whose keys count up from 0 stands for an array. */
function withArrays(value: DataValue): DataValue {
  if (!(value instanceof Map)) return value;
  const entries = Array.from(value, ([key, item]): [string, DataValue] => [key, withArrays(item)]);
  const isArray = entries.length > 0 && entries.every(([key], index) => key === String(index));
  return isArray ? entries.map(([, item]) => item) : new Map(entries);
}

function setProperty(root: Mapping, name: string, text: string): void {
  const keys = name.split(".");
  checkDepth(keys.length);
  let parent: DataValue | undefined = root;
  const last = keys.pop() as string;
  for (const key of keys) {
    if (parent instanceof Map) parent = parent.get(key) ?? parent.set(key, new Map()).get(key);
  }
  if (!(parent instanceof Map) || parent.get(last) instanceof Map) {
    throw new ShellError(`${preview(name)} clashes with another property: a name has both a value and names under it`);
  }
  parent.set(last, text);
}

/** A comment, or a name, what separates it from its value, and the value. A backslash carries either to the next line. */
const propertyLine =
  /^[ \t]*(?:[#!].*|((?:[^\s=:\\]|\\\n[ \t]*|\\.)+)([ \t]*[=:]?[ \t]*)([^\\\n]*(?:\\[\s\S][^\\\n]*)*))/gm;

const valueText = (text: string): string => escaped(text).replace(/^ /, "\\ ");

function propertyText([path, text]: Leaf, { propertySeparator, propertyBrackets }: CodecSettings): string {
  const step = (key: string | number, index: number): string =>
    propertyBrackets && typeof key === "number" ? `[${key}]` : (index > 0 ? "." : "") + key;
  return `${escaped(path.map(step).join("")).replace(/[ :=]/g, "\\$&")}${propertySeparator}${valueText(text)}\n`;
}

/** Changes and deletes properties where they stand, and adds new ones at the end. */
function editProperties(text: string, old: DataValue, fresh: DataValue, settings: CodecSettings): string {
  const byName = (value: DataValue): Map<string, Leaf> =>
    new Map(leavesOf(value).map((leaf) => [leaf[0].join("."), leaf]));
  const [before, after] = [byName(old), byName(fresh)];
  const edit = new TextEdit(text);
  return edit.changed(0, text.length, () => {
    let { propertySeparator } = settings;
    for (const { 0: line, 1: name, 2: separator = "", 3: written = "", index } of text.matchAll(propertyLine)) {
      if (name === undefined) continue;
      if (/[=:]/.test(separator)) propertySeparator = separator;
      const [was, value] = [before, after].map((leaves) => leaves.get(unescaped(name))?.[1]);
      const end = index + line.length;
      if (value === undefined) edit.replace(index, end + 1, "");
      else if (value !== was) edit.replace(end - written.length, end, (separator ? "" : "=") + valueText(value));
    }
    for (const [name, leaf] of after)
      if (!before.has(name)) edit.insert(text.length, propertyText(leaf, { ...settings, propertySeparator }));
  });
}

export const props: Codec = {
  read(text) {
    const root: Mapping = new Map();
    for (const [, name, , value = ""] of text.matchAll(propertyLine))
      if (name !== undefined) setProperty(root, unescaped(name), unescaped(value));
    return [toJson(withArrays(root))];
  },
  write: (value, settings) =>
    leavesOf(value)
      .map((leaf) => propertyText(leaf, settings))
      .join(""),
  edit: editProperties,
};
