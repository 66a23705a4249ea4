import { ShellError } from "../../runtime/errors.js";
import { endedLine } from "../../text/text.js";
import { savedLines } from "../shared/saved-text.js";
import type { Codec, CodecSettings, Reader, Writer } from "./formats/codec.js";
import type { FormatName } from "./formats/format.js";
import { cannotEdit, isSame } from "./formats/text-edit.js";
import { canonicalJson, type DataValue, fromCompactJson, isScalar, scalarText } from "./formats/value.js";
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

export function refuseToWrite(
  { name }: YqInput,
  reason: string,
  advice = "Leave out -i, and send the output to a file.",
): never {
  throw new ShellError(`${name}: ${reason}`, { hint: `Nothing was written. ${advice}` });
}

/** Text after an element, as in `<b>bold</b> text`. The data does not say where it stood. */
const mixedContent = /(?:<\/[^<>]+|\/)>\s*[^<\s]/;

/** A whole document as its input with the changes made. Gives nothing where the document is to be written anew. */
export function editedDocument(
  value: DataValue,
  source: YqInput | undefined,
  codec: Codec,
  { format, settings, isInPlace, isRestyled }: Layout,
): string | undefined {
  if (!codec.edit || source?.format !== format || source.text.trim() === "") return undefined;
  const text = endedLine(savedLines(source.text));
  const hasMoreThanData = format !== "xml" || text.includes("<!--") || (isInPlace && mixedContent.test(text));
  if (isInPlace ? isRestyled && !hasMoreThanData : isRestyled || !hasMoreThanData) return undefined;
  const read = (written: string, used = settings): DataValue =>
    fromCompactJson(canonicalJson((codec.read as Reader)(written, used, () => {})[0] ?? "null"));
  const write = (data: DataValue): string => (codec.write as Writer)(data, settings);
  // A format may not tell all values apart, as XML does not tell a list of one from its item.
  const normalized = (data: DataValue): DataValue =>
    read(write(data), { ...settings, headerRow: Math.min(1, settings.headerRow) });
  try {
    const old = read(text);
    const edited = codec.edit(text, old, value, settings);
    // An edit leaves keys in their order, so one that only sorts them takes a new text.
    if (edited === text && !isSame(old, value) && write(old) !== write(value))
      return /#|<!--|^\s*!/m.test(text) || mixedContent.test(text) ? cannotEdit() : undefined;
    const outcome = read(edited);
    return isSameData(value, outcome) || isSameData(normalized(value), normalized(outcome)) ? edited : cannotEdit();
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    return isInPlace ? refuseToWrite(source, error.message, error.hint) : undefined;
  }
}
