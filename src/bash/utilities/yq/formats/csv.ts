import { TableReader } from "../../shared/delimited.js";
import type { Codec, CodecSettings } from "./codec.js";
import { editTable } from "./csv-edit.js";
import { tableText } from "./csv-write.js";
import { tableJson } from "./rows.js";
import { type DataValue, isScalar } from "./value.js";

const shapeOf = (value: DataValue): string => (isScalar(value) ? "scalar" : Array.isArray(value) ? "array" : "map");

function objection(value: DataValue): string | undefined {
  if (!Array.isArray(value)) return "a table needs an array of rows, not a map. Wrap the results in [ ]";
  const shape = shapeOf(value[0] ?? null);
  return value.every((item) => shapeOf(item) === shape)
    ? undefined
    : "a table needs rows that are all maps, all arrays or all scalars";
}

function delimited(usual: string, chosen: (settings: CodecSettings) => string | undefined): Codec {
  const open = (text: string, settings: CodecSettings): TableReader =>
    new TableReader(text, {
      separator: chosen(settings) ?? usual,
      isChosen: chosen(settings) !== undefined,
      separatorFlag: "-p csv --csv-separator ';'",
    });
  return {
    objection,
    read(text, settings, note) {
      const table = open(text, settings);
      table.notes.forEach(note);
      const first = [table.header];
      return table.header.length === 0 ? [] : [tableJson(() => first.pop() ?? table.next(), settings, note)];
    },
    write: (value, settings) => tableText(value as DataValue[], chosen(settings) ?? usual),
    edit: (text, old, fresh, settings) => editTable(text, old, fresh, open(text, settings), settings.headerRow),
  };
}

export const csv: Codec = delimited(",", (settings) => settings.csvSeparator);
export const tsv: Codec = delimited("\t", () => undefined);
