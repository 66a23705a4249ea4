import type { SentTool } from "./inventory.js";
import { findLookAlikes } from "./look-alikes.js";
import { bytesOf, type MeasuredTool } from "./measure.js";

/** Claude Code cuts a description here. */
export const maxDescriptionChars = 4096;
/** A tool above this is heavy. It is also the first budget's ceiling. */
export const heavyBytes = 4096;

const maxParts = 4;
const maxDepth = 8;

export interface Part {
  path: string;
  bytes: number;
}

export interface HeavyTool {
  kind: "heavy";
  tool: string;
  bytes: number;
  /** The largest parts. None lies inside another. */
  parts: Part[];
  /** The bytes of all descriptions and of all enums, at any depth. */
  descriptionBytes: number;
  enumBytes: number;
}

export type Finding =
  { kind: "long-description"; tool: string; characters: number } | { kind: "look-alike"; tools: string[] } | HeavyTool;

function membersOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

/** A member that is over half of the tool is replaced by its own members, to show where the bytes are. */
function partsOf(value: unknown, toolBytes: number, parent: string[] = []): Part[] {
  return membersOf(value).flatMap(([key, member]) => {
    const path = [...parent, key];
    const bytes = bytesOf(member);
    const opens = bytes > toolBytes / 2 && path.length < maxDepth && key !== "enum" && membersOf(member).length > 0;
    return opens ? partsOf(member, toolBytes, path) : [{ path: path.join("."), bytes }];
  });
}

function keywordBytes(tool: SentTool): Pick<HeavyTool, "descriptionBytes" | "enumBytes"> {
  const totals = { descriptionBytes: 0, enumBytes: 0 };
  const pending: unknown[] = [tool];
  while (pending.length > 0) {
    for (const [key, member] of membersOf(pending.pop())) {
      if (key === "description" && typeof member === "string") totals.descriptionBytes += bytesOf(member);
      else if (key === "enum" && Array.isArray(member)) totals.enumBytes += bytesOf(member);
      else pending.push(member);
    }
  }
  return totals;
}

function heavyTool({ name, bytes, sent }: MeasuredTool): HeavyTool {
  const parts = partsOf(sent, bytes).sort((a, b) => b.bytes - a.bytes);
  const largest = parts.slice(0, maxParts).filter((part, rank) => rank === 0 || part.bytes >= bytes / 20);
  return { kind: "heavy", tool: name, bytes, parts: largest, ...keywordBytes(sent) };
}

function longDescription({ name, sent: { description } }: MeasuredTool): Finding[] {
  if (typeof description !== "string" || description.length <= maxDescriptionChars) return [];
  const characters = [...description].length;
  return characters > maxDescriptionChars ? [{ kind: "long-description", tool: name, characters }] : [];
}

export function findingsOf(tools: readonly MeasuredTool[]): Finding[] {
  const alike = findLookAlikes(tools, ({ sent }) => sent.name);
  return [
    ...tools.flatMap(longDescription),
    ...alike.map((group): Finding => ({ kind: "look-alike", tools: group.map(({ name }) => name) })),
    ...tools.filter(({ bytes }) => bytes > heavyBytes).map(heavyTool),
  ];
}
