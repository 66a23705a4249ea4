import { ShellError } from "../../../runtime/errors.js";
import { pairItems } from "./pair-items.js";
import { type DataValue, toJson } from "./value.js";

type Splice = [start: number, end: number, text: string];

/** Where an item of a list is. The comments from `top` to `start` move with it, but stay if it is deleted. */
export interface Slot {
  top: number;
  start: number;
  end: number;
}

interface ListEdit {
  /** One for each old item. */
  slots: Slot[];
  /** Where items go if there are no slots. */
  emptyAt: number;
  /** Edits an old item, in its own slot, into a fresh one. */
  change(oldIndex: number, freshIndex: number): void;
  /** The text of a fresh item that comes from no old one. */
  write(freshIndex: number): string;
}

export const isSame = (a: DataValue | undefined, b: DataValue | undefined): boolean =>
  a === undefined || b === undefined ? a === b : toJson(a) === toJson(b);

export const sourcesOf = (old: DataValue[], fresh: DataValue[]): (number | undefined)[] =>
  pairItems(
    old.map((item) => toJson(item)),
    fresh.map((item) => toJson(item)),
  );

export function cannotEdit(): never {
  throw new ShellError("this edit cannot keep the file's comments and order");
}

/** Collects changes to a text. All offsets are those of the unchanged text. */
export class TextEdit {
  private readonly splices: Splice[] = [];
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  replace(start: number, end: number, text: string): void {
    this.splices.push([start, end, text]);
  }

  insert(at: number, text: string): void {
    this.replace(at, at, text);
  }

  /** A part of the text with the changes that `change` makes, which are then forgotten. */
  changed(start: number, end: number, change: () => void): string {
    const earlier = this.splices.length;
    change();
    let at = start;
    const parts = this.splices
      .splice(earlier)
      .sort((a, b) => a[0] - b[0] || a[1] - b[1])
      .map(([from, to, replacement]) => {
        const kept = this.text.slice(at, Math.max(at, from));
        at = Math.max(at, to);
        return kept + replacement;
      });
    return parts.join("") + this.text.slice(at, end);
  }

  /** Items that remain take the slots of those that remain, in their new order, each with its own text. */
  list(old: DataValue[], fresh: DataValue[], { slots, emptyAt, change, write }: ListEdit): void {
    if (slots.length !== old.length) cannotEdit();
    const sources = sourcesOf(old, fresh);
    const remaining = new Set(sources);
    const places = slots.filter((_, index) => remaining.has(index)).values();
    for (const [index, { start, end }] of slots.entries()) if (!remaining.has(index)) this.replace(start, end, "");
    let at = slots[0]?.top ?? emptyAt;
    for (const [index, source] of sources.entries()) {
      if (source === undefined) this.insert(at, write(index));
      else {
        const [own, place] = [slots[source], places.next().value] as [Slot, Slot];
        const moved = (): string => this.changed(own.top, own.end, () => change(source, index));
        if (own === place) change(source, index);
        else this.replace(place.top, place.end, moved());
        at = place.end;
      }
    }
  }
}

export function endOfLine(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** The spaces before an offset, if nothing else is before it on its line. */
export function marginAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || text[start - 1] === "\n" ? text.slice(start, offset) : undefined;
}
