import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import type { CodecSettings } from "./codec.js";
import { type DataValue, isScalar, scalarText } from "./value.js";

export const instructionPrefix = "+p_";
export const directiveName = "+directive";

const entities: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const entity = (char: string): string => entities[char] ?? `&#${char.charCodeAt(0)};`;

export const isName = (name: string): boolean => /^[\p{L}_:][\p{L}\p{N}_:.-]*$/u.test(name);

export function checkedName(name: string): string {
  if (isName(name)) return name;
  throw new ShellError(`${preview(name)} cannot be a name in XML`, {
    hint: "Rename the key, or use -o yaml or -o json.",
  });
}

export function textOf(value: DataValue): string {
  if (Array.isArray(value)) return value.map(textOf).join(" ");
  if (value instanceof Map) throw new ShellError("XML cannot hold a map as an attribute or as text");
  return value === null ? "" : scalarText(value).replace(/[&<>"'\r]/g, entity);
}

export const attributeText = (value: DataValue): string => textOf(value).replace(/[\n\t]/g, entity);

export function isAttribute(key: string, value: DataValue, { attributePrefix, contentName }: CodecSettings): boolean {
  return attributePrefix !== "" && key.startsWith(attributePrefix) && key !== contentName && isScalar(value);
}

/** An element, or one for each item of an array. `margin` goes before each, and grows by `step` inside it. */
export function elementXml(
  name: string,
  value: DataValue,
  margin: string,
  step: string,
  settings: CodecSettings,
): string {
  if (Array.isArray(value)) return value.map((item) => elementXml(name, item, margin, step, settings)).join("");
  if (name === directiveName) return `${margin}<!${value}>`;
  if (name.startsWith(instructionPrefix)) return `${margin}<?${name.slice(instructionPrefix.length)} ${value}?>`;
  let attributes = "";
  let text = isScalar(value) ? textOf(value) : "";
  const children: string[] = [];
  for (const [key, item] of isScalar(value) ? [] : value) {
    if (key === settings.contentName) text = textOf(item);
    else if (!isAttribute(key, item, settings)) children.push(elementXml(key, item, margin + step, step, settings));
    else attributes += ` ${checkedName(key.slice(settings.attributePrefix.length))}="${attributeText(item)}"`;
  }
  const inner = children.join("");
  return `${margin}<${checkedName(name)}${attributes}>${text}${inner}${inner && margin}</${name}>`;
}
