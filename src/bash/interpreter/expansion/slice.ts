import type { ParameterSliceOperation } from "unbash";
import { joinedInTurns, mapPieces, sliceInTurns, sumPieces } from "../../io/pieces.js";
import type { Budget } from "../../runtime/budget.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { charLength, splitIntoBytes } from "../../text/text.js";
import { compileArithmetic } from "../arithmetic/compile.js";
import { ExpansionError } from "../errors.js";
import type { ShellProcess } from "../shell.js";
import { getValue } from "../variables/access.js";
import type { Reference } from "../variables/reference.js";
import { countsBytes } from "./lookup.js";
import type { Operator } from "./operator.js";
import type { List } from "./sinks.js";

export function compileSlice(operation: ParameterSliceOperation): Operator {
  const computeOffset = compileArithmetic(operation.offset.text);
  const computeLength = operation.length && compileArithmetic(operation.length.text);
  return (sh, value, reference) =>
    after(computeOffset(sh), (offset) =>
      after(computeLength?.(sh), (length = Number.POSITIVE_INFINITY) =>
        slice(sh, value, reference, Number(offset), Number(length)),
      ),
    );
}

function slice(
  sh: ShellProcess,
  value: string | List,
  reference: Reference,
  offset: number,
  length: number,
): Maybe<string | List> {
  const text = typeof value === "string" ? value : reference.subscript && getValue(sh, reference.name);
  if (typeof text !== "string")
    return { ...(value as List), items: sliceList(sh, value as List, reference, offset, length) };
  const { budget } = sh;
  const chars = countsBytes(sh) ? mapPieces(text, budget, splitIntoBytes) : text;
  return after(chars, (all) => after(sliceText(all, offset, length, budget), (part) => joinedInTurns(part, budget)));
}

function sliceText(text: string, offset: number, length: number, budget: Budget): Maybe<string> {
  return after(offset < 0 || length < 0 ? sumPieces(text, budget, charLength) : 0, (total) => {
    const start = offset < 0 ? total + offset : offset;
    if (start < 0) return "";
    const end = length < 0 ? total + length : start + length;
    if (end < start && start <= total) throw new ExpansionError(`${length}: substring expression < 0`);
    return sliceInTurns(text, start, Math.max(start, end), budget);
  });
}

function sliceList(
  sh: ShellProcess,
  list: List,
  { name, subscript }: Reference,
  offset: number,
  length: number,
): string[] {
  if (length < 0) throw new ExpansionError(`${length}: substring expression < 0`);
  const items = subscript === undefined ? [sh.scriptName, ...list.items] : list.items;
  const array = subscript === undefined ? undefined : getValue(sh, name);
  const sparse = typeof array === "object" && !array.associative && array.end > array.length ? array : undefined;
  const index = offset < 0 ? (sparse?.end ?? items.length) + offset : offset;
  const start = sparse && index >= 0 ? sparse.keys().findIndex((key) => (key as number) >= index) : index;
  return start < 0 ? [] : items.slice(start, start + length);
}
