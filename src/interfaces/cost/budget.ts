import { groupBy } from "../../bash/text/grouping.js";
import { heavyBytes } from "./findings.js";
import { type MeasuredTool, totalOf } from "./measure.js";

export interface Ceilings {
  totalBytes?: number;
  perToolBytes?: number;
  oversized: ReadonlyMap<string, number>;
}

export interface Breach {
  rule: "totalBytes" | "perToolBytes" | "oversized";
  tool?: string;
  bytes: number;
  limit: number;
}

/** A number that can come down. Without `to`, the entry is no longer needed. */
export interface Lowering {
  path: ["totalBytes"] | ["oversized", string];
  from: number;
  to?: number;
}

export interface BudgetCheck {
  breaches: Breach[];
  lowerings: Lowering[];
}

export function firstBudget(tools: readonly MeasuredTool[]): Ceilings {
  const heavy = tools.filter(({ bytes }) => bytes > heavyBytes);
  const byName = groupBy(heavy, ({ name }) => [name]);
  const oversized = new Map([...byName].map(([name, group]) => [name, largest(group)]));
  return { totalBytes: totalOf(tools).bytes, perToolBytes: heavyBytes, oversized };
}

function largest(tools: readonly MeasuredTool[]): number {
  return tools.reduce((most, { bytes }) => Math.max(most, bytes), 0);
}

/** A tool is listed by its name in the report, or by its server's name for it where no other source has that name. */
function entryFinder(tools: readonly MeasuredTool[], { oversized }: Ceilings): (tool: MeasuredTool) => string[] {
  const namesakes = groupBy(tools, ({ sent }) => [sent.name]);
  return ({ name, sent }) => {
    if (oversized.has(name)) return [name];
    return oversized.has(sent.name) && namesakes.get(sent.name)?.length === 1 ? [sent.name] : [];
  };
}

export function checkBudget(tools: readonly MeasuredTool[], budget: Ceilings): BudgetCheck {
  const { totalBytes, perToolBytes = Number.POSITIVE_INFINITY, oversized } = budget;
  const breaches: Breach[] = [];
  const lowerings: Lowering[] = [];

  const total = totalOf(tools).bytes;
  if (totalBytes !== undefined && total > totalBytes)
    breaches.push({ rule: "totalBytes", bytes: total, limit: totalBytes });
  if (totalBytes !== undefined && total < totalBytes)
    lowerings.push({ path: ["totalBytes"], from: totalBytes, to: total });

  const entryOf = entryFinder(tools, budget);
  for (const tool of tools) {
    const [entry] = entryOf(tool);
    const limit = entry === undefined ? perToolBytes : (oversized.get(entry) as number);
    const rule = entry === undefined ? "perToolBytes" : "oversized";
    if (tool.bytes > limit) breaches.push({ rule, tool: tool.name, bytes: tool.bytes, limit });
  }

  const listed = groupBy(tools, entryOf);
  for (const [name, from] of oversized) {
    const bytes = largest(listed.get(name) ?? []);
    if (bytes >= from) continue;
    // Removing an entry that lies below the common ceiling would let its tool grow.
    const isNeedless = !listed.has(name) || (bytes <= perToolBytes && perToolBytes <= from);
    lowerings.push({ path: ["oversized", name], from, ...(!isNeedless && { to: bytes }) });
  }
  return { breaches, lowerings };
}
