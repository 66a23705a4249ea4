import { TableReader } from "../../shared/delimited.js";
import type { Codec, CodecSettings } from "./codec.js";
import { JoinedText } from "./joined-text.js";
import { tableJson } from "./rows.js";
import { type DataValue, isScalar, type Mapping, scalarText, toJson } from "./value.js";

/** The columns are those of all rows, since a key that only a later row has would otherwise be lost. */
function* rowsOf(items: DataValue[]): Iterable<DataValue[]> {
  if (items[0] instanceof Map) {
    const names = new Set<string>();
    for (const item of items as Mapping[]) for (const name of item.keys()) names.add(name);
    const header = [...names];
    yield header;
    for (const item of items as Mapping[]) yield header.map((name) => item.get(name) ?? null);
  } else if (Array.isArray(items[0])) yield* items as DataValue[][];
  else if (items.length > 0) yield items;
}

const shapeOf = (value: DataValue): string => (isScalar(value) ? "scalar" : Array.isArray(value) ? "array" : "map");

function objection(value: DataValue): string | undefined {
  if (!Array.isArray(value)) return "a table needs an array of rows, not a map. Wrap the results in [ ]";
  const shape = shapeOf(value[0] ?? null);
  return value.every((item) => shapeOf(item) === shape)
    ? undefined
    : "a table needs rows that are all maps, all arrays or all scalars";
}

function delimited(usual: string, chosen: (settings: CodecSettings) => string | undefined): Codec {
  return {
    objection,
    read(text, settings, note) {
      const separator = chosen(settings);
      const separatorFlag = "-p csv --csv-separator ';'";
      const table = new TableReader(text, {
        separator: separator ?? usual,
        isChosen: separator !== undefined,
        separatorFlag,
      });
      table.notes.forEach(note);
      const first = [table.header];
      return table.header.length === 0 ? [] : [tableJson(() => first.pop() ?? table.next(), settings, note)];
    },
    write(value, settings) {
      const separator = chosen(settings) ?? usual;
      const field = (cell: DataValue): string => {
        const text = cell === null ? "" : isScalar(cell) ? scalarText(cell) : toJson(cell);
        return text.includes(separator) || /^\s|["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
      };
      const lines = new JoinedText("");
      for (const row of rowsOf(value as DataValue[])) {
        let line = "";
        for (let column = 0; column < row.length; column++)
          line += (column > 0 ? separator : "") + field(row[column] as DataValue);
        lines.add(`${line}\n`);
      }
      return lines.toString();
    },
  };
}

export const csv: Codec = delimited(",", (settings) => settings.csvSeparator);
export const tsv: Codec = delimited("\t", () => undefined);
