import { ShellError } from "../../runtime/errors.js";
import { endedLine } from "../../text/text.js";
import { savedLines } from "../shared/saved-text.js";
import type { Codec, CodecSettings, Reader, Writer } from "./formats/codec.js";
import type { FormatName } from "./formats/format.js";
import { type DataValue, fromCompactJson, isScalar, scalarText } from "./formats/value.js";
import type { YqInput } from "./sources.js";

export interface Layout {
  format: FormatName;
  settings: CodecSettings;
  /** A flag asks for another layout than the input's. */
  isRestyled: boolean;
  isInPlace?: boolean;
}

/** Maps compare without regard to order, since a new key cannot always go last. */
function isSameData(a: DataValue, b: DataValue | undefined): boolean {
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameData(item, b[index]));
  if (a instanceof Map)
    return b instanceof Map && a.size === b.size && [...a].every(([key, item]) => isSameData(item, b.get(key)));
  return b !== undefined && isScalar(b) && scalarText(a ?? "") === scalarText(b ?? "");
}

/** A whole document of TOML or XML, as its input with the changes made, where writing it anew would lose something. */
export function editedDocument(
  value: DataValue,
  source: YqInput | undefined,
  codec: Codec,
  layout: Layout,
): string | undefined {
  const { format, settings, isInPlace, isRestyled } = layout;
  if (!codec.edit || source?.format !== format || source.text.trim() === "" || !(value instanceof Map))
    return undefined;
  const text = endedLine(savedLines(source.text));
  const hasComments = format === "toml" || text.includes("<!--");
  if (isInPlace ? isRestyled && !hasComments : isRestyled || !hasComments) return undefined;
  const read = (written: string): DataValue =>
    fromCompactJson((codec.read as Reader)(written, settings, () => {})[0] ?? "null");
  const expected = read((codec.write as Writer)(value, settings));
  try {
    const edited = codec.edit(text, read(text), value, settings);
    if (isSameData(expected, read(edited))) return edited;
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
  }
  if (!isInPlace) return undefined;
  throw new ShellError(`${source.name}: this edit cannot keep the file's comments and order`, {
    hint: "Nothing was written. Leave out -i, and send the output to a file.",
  });
}
