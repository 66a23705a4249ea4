import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import type { Codec } from "./codec.js";
import {
  checkDepth,
  childrenOf,
  type DataValue,
  isScalar,
  type Mapping,
  type Path,
  scalarText,
  toJson,
} from "./value.js";

/** A line for each scalar. */
function flatten(value: DataValue, line: (path: Path, text: string) => string, path: Path = []): string {
  if (isScalar(value)) return `${line(path, scalarText(value))}\n`;
  return Array.from(childrenOf(value), ([key, item]) => flatten(item, line, [...path, key])).join("");
}

export const shell: Codec = {
  write: (value) =>
    flatten(value, (path, text) => {
      const name = path
        .join("_")
        .normalize("NFKD")
        .replace(/[^ -~]/g, "")
        .replace(/\W/g, "_")
        .replace(/^(?=\d|$)/, "_");
      return `${name}=${/^[\w]*$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`}`;
    }),
};

const controls: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f" };

const escaped = (text: string): string => text.replace(/[\\\n\r\t\f]/g, (char) => JSON.stringify(char).slice(1, -1));

const unescaped = (text: string): string =>
  text.replace(/\\(u[\da-fA-F]{4}|.)/g, (_, code: string) =>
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

export const props: Codec = {
  read(text) {
    const root: Mapping = new Map();
    const lines = text
      .replace(/^[ \t]*[#!].*/gm, "")
      .replace(/\\(?:\r?\n[ \t]*|(.))/g, (pair, char) => (char ? pair : ""));
    for (const [, name = "", value = ""] of lines.matchAll(/^[ \t]*((?:[^\s=:\\]|\\.)+)[ \t]*[=:]?[ \t]*(.*)/gm)) {
      setProperty(root, unescaped(name), unescaped(value));
    }
    return [toJson(withArrays(root))];
  },
  write: (value, { propertySeparator, propertyBrackets }) =>
    flatten(value, (path, text) => {
      const step = (key: string | number, index: number): string =>
        propertyBrackets && typeof key === "number" ? `[${key}]` : (index > 0 ? "." : "") + key;
      return (
        escaped(path.map(step).join("")).replace(/[ :=]/g, "\\$&") +
        propertySeparator +
        escaped(text).replace(/^ /, "\\ ")
      );
    }),
};
