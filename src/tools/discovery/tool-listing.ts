import type { CatalogTool } from "../catalog/names.js";
import { callableLine, listingLine } from "../commands/help/lines.js";

type LineWriter = (tool: CatalogTool) => string;

/** Flags save the reader a call, so the descriptions give way to them first. */
const writers: LineWriter[] = [
  (tool) => callableLine(tool, { summary: 80 }),
  (tool) => callableLine(tool, { summary: 50, optional: 70 }),
  (tool) => callableLine(tool, { summary: 30, optional: 50 }),
];

/** The room that the tools take, or as much of it as is needed to see that it is over `room`. */
export function lengthOf(tools: readonly CatalogTool[], lineOf: LineWriter, room: number): number {
  let length = 0;
  for (const tool of tools) if (length <= room) length += lineOf(tool).length + 1;
  return length;
}

/** The fullest kind of line with which all the tools fit. */
export function lineWriterFor(tools: readonly CatalogTool[], room: number): LineWriter {
  if (room === Number.POSITIVE_INFINITY) return writers[0] as LineWriter;
  return writers.find((lineOf) => lengthOf(tools, lineOf, room) <= room) ?? listingLine;
}
