import { RowScanner, type TableReader } from "../../shared/delimited.js";
import { OddRows } from "../../shared/odd-rows.js";
import { columnsOf, fieldText } from "./csv-write.js";
import { columnNames } from "./rows.js";
import { cannotEdit, isSame, type Slot, TextEdit } from "./text-edit.js";
import type { DataValue, Mapping } from "./value.js";

/** The lines of the header and of its repeats, and those of the data. */
function layoutOf(
  text: string,
  table: TableReader,
  headerRow: number,
): Record<"headers" | "slots", Slot[]> & { header: string[] } {
  const scanner = new RowScanner(text, table.separator);
  let start = 0;
  const next = (): string[] | undefined => {
    for (;;) {
      start = scanner.offset;
      const row = scanner.next();
      if (!row || row.some((cell) => cell.trim() !== "")) return row;
    }
  };
  const slot = (): Slot => ({ top: start, start, end: scanner.offset });
  let row = next();
  while (row && table.header.some((name, column) => name !== row?.[column])) row = next();
  for (let number = 1; number < headerRow; number++) row = next();
  const header = headerRow > 0 ? (row ?? []) : [];
  const [headers, slots]: [Slot[], Slot[]] = headerRow > 0 ? [[slot()], []] : [[], [slot()]];
  const odd = new OddRows(header);
  for (row = next(); row; row = next()) (odd.isData(row) ? slots : headers).push(slot());
  return { header, headers, slots };
}

/** Changes the cells of a table whose data changes. The others keep their spelling, and titles stay. */
export function editTable(
  text: string,
  old: DataValue,
  fresh: DataValue,
  table: TableReader,
  headerRow: number,
): string {
  const hasNames = headerRow > 0;
  const isRow = (row: DataValue): boolean => (hasNames ? row instanceof Map : Array.isArray(row));
  if (!Array.isArray(old) || !Array.isArray(fresh) || !fresh.every(isRow)) cannotEdit();
  const { separator } = table;
  const { header, headers, slots } = layoutOf(text, table, headerRow);
  const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const field = new RegExp(`${escaped}((?: *"[^"]*(?:""[^"]*)*")?[^${escaped}]*)`, "g");
  const fieldsAt = ({ start, end }: Slot): string[] =>
    Array.from((separator + text.slice(start, end - 1)).matchAll(field), (match) => match[1] as string);

  const names = columnNames(header);
  const places = new Map(names.map((name, index) => [name, index]));
  const freshNames = hasNames && fresh.length > 0 ? columnsOf(fresh as Mapping[]) : names;
  const keepsColumns = !hasNames || fresh.length === 0 || isSame(freshNames, columnsOf(old as Mapping[]));
  const columns = keepsColumns ? names : freshNames;
  const cellOf = (row: DataValue | undefined, key: string | number): DataValue | undefined =>
    row instanceof Map ? row.get(key as string) : (row as DataValue[] | undefined)?.[key as number];
  const line = (row: DataValue, oldRow?: DataValue, fields: string[] = []): string => {
    const cells = (hasNames ? columns : [...(row as DataValue[]).keys()]).map((key) => {
      const value = cellOf(row, key) ?? null;
      const kept = isSame(value, cellOf(oldRow, key))
        ? fields[places.get(key as string) ?? (key as number)]
        : undefined;
      return kept ?? fieldText(value, separator);
    });
    return `${cells.join(separator)}\n`;
  };

  const edit = new TextEdit(text);
  return edit.changed(0, text.length, () => {
    const headerOf = (list: string[]): Mapping => new Map(list.map((name) => [name, name]));
    for (const slot of keepsColumns ? [] : headers)
      edit.replace(slot.start, slot.end, line(headerOf(columns), headerOf(names), fieldsAt(slot)));
    edit.list(old, fresh, {
      slots,
      emptyAt: text.length,
      change(from, to) {
        const slot = slots[from] as Slot;
        if (keepsColumns && isSame(old[from], fresh[to])) return;
        edit.replace(slot.start, slot.end, line(fresh[to] as DataValue, old[from], fieldsAt(slot)));
      },
      write: (index) => line(fresh[index] as DataValue),
    });
  });
}
