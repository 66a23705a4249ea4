import { JoinedText } from "./joined-text.js";
import { type DataValue, isScalar, type Mapping, scalarText, toJson } from "./value.js";

/** The keys of all rows, since one that only a later row has would otherwise be lost. */
export function columnsOf(rows: Mapping[]): string[] {
  const names = new Set<string>();
  for (const row of rows) for (const name of row.keys()) names.add(name);
  return [...names];
}

function* rowsOf(items: DataValue[]): Iterable<DataValue[]> {
  if (items[0] instanceof Map) {
    const header = columnsOf(items as Mapping[]);
    yield header;
    for (const item of items as Mapping[]) yield header.map((name) => item.get(name) ?? null);
  } else if (Array.isArray(items[0])) yield* items as DataValue[][];
  else if (items.length > 0) yield items;
}

export function fieldText(cell: DataValue, separator: string): string {
  const text = cell === null ? "" : isScalar(cell) ? scalarText(cell) : toJson(cell);
  return text.includes(separator) || /^\s|["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function tableText(items: DataValue[], separator: string): string {
  const lines = new JoinedText("");
  for (const row of rowsOf(items)) {
    let line = "";
    for (let column = 0; column < row.length; column++)
      line += (column > 0 ? separator : "") + fieldText(row[column] as DataValue, separator);
    lines.add(`${line}\n`);
  }
  return lines.toString();
}
