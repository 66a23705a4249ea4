import { TableReader } from "../../shared/delimited.js";
import type { Codec, Settings } from "./codec.js";
import { tableJson } from "./rows.js";
import { isScalar, type Mapping, scalarText, toJson, type Value } from "./value.js";

/** The columns are those of all rows, since a key that only a later row has would otherwise be lost. */
function* rowsOf(items: Value[]): Iterable<Value[]> {
  if (items[0] instanceof Map) {
    const names = new Set<string>();
    for (const item of items as Mapping[]) for (const name of item.keys()) names.add(name);
    const header = [...names];
    yield header;
    for (const item of items as Mapping[]) yield header.map((name) => item.get(name) ?? null);
  } else if (Array.isArray(items[0])) yield* items as Value[][];
  else if (items.length > 0) yield items;
}

const shapeOf = (value: Value): string => (isScalar(value) ? "scalar" : Array.isArray(value) ? "array" : "map");

function objection(value: Value): string | undefined {
  if (!Array.isArray(value)) return "a table needs an array of rows, not a map. Wrap the results in [ ]";
  const shape = shapeOf(value[0] ?? null);
  return value.every((item) => shapeOf(item) === shape)
    ? undefined
    : "a table needs rows that are all maps, all arrays or all scalars";
}

function delimited(usual: string, chosen: (settings: Settings) => string | undefined): Codec {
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
      const field = (cell: Value): string => {
        const text = cell === null ? "" : isScalar(cell) ? scalarText(cell) : toJson(cell);
        return text.includes(separator) || /^\s|["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
      };
      return Array.from(rowsOf(value as Value[]), (row) => `${row.map(field).join(separator)}\n`).join("");
    },
  };
}

export const csv: Codec = delimited(",", (settings) => settings.csvSeparator);
export const tsv: Codec = delimited("\t", () => undefined);
