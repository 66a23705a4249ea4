import type { Inventory, SentTool } from "./inventory.js";
import { shown } from "./layout.js";
import { countTokens } from "./tokens.js";

export interface Cost {
  bytes: number;
  tokens: number;
}

export interface Total extends Cost {
  tools: number;
}

export interface MeasuredTool extends Cost {
  /** Its name in reports and budgets. */
  name: string;
  source: string;
  sent: SentTool;
}

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

export function costOf(value: unknown): Cost {
  const json = JSON.stringify(value);
  return { bytes: Buffer.byteLength(json), tokens: countTokens(json) };
}

export function totalOf(costs: readonly Cost[]): Total {
  const sum = (key: keyof Cost): number => costs.reduce((total, cost) => total + cost[key], 0);
  return { tools: costs.length, bytes: sum("bytes"), tokens: sum("tokens") };
}

function measureTool(sent: SentTool, name: string, source: string): MeasuredTool {
  try {
    return { name, source, sent, ...costOf(sent) };
  } catch (error) {
    throw error instanceof RangeError ? new Error(`${shown(name)} is nested too deeply to be measured.`) : error;
  }
}

/** Every tool, the heaviest first, under its command's name or else its server's own. */
export function measureTools({ lists, commandOf }: Inventory, asCommands: boolean): MeasuredTool[] {
  const tools = lists.flatMap(({ source, tools }) =>
    tools.map((sent) => measureTool(sent, asCommands ? commandOf(source, sent.name) : sent.name, source)),
  );
  return tools.sort((a, b) => b.bytes - a.bytes);
}
