import { groupBy } from "../../../bash/text/grouping.js";
import type { Config } from "../../config/schema.js";
import { figure } from "../../cost/layout.js";
import { costOf } from "../../cost/measure.js";
import { serverInstructions } from "../../gateway/instructions.js";
import { Engine } from "../../library/engine.js";
import { ShellSession } from "../../library/session.js";
import type { Batch } from "./batches.js";
import type { StartResults } from "./survey.js";

function tokensOf(values: readonly unknown[]): number {
  return values.reduce((total: number, value) => total + costOf(value).tokens, 0);
}

async function tokensThroughShell(config: Config): Promise<number> {
  const engine = await Engine.open({ ...config, audit: undefined, store: undefined }, { onWarning: () => {} });
  try {
    const session = new ShellSession(engine);
    return tokensOf([
      ...(await session.definitions()),
      await serverInstructions(session.scope({}), config, config.timeoutMs),
    ]);
  } finally {
    await engine.close();
  }
}

/** A line for each client: what its model is sent for these servers now, and through mcpsh. */
export async function savings(
  batches: Batch[],
  findings: StartResults,
  configOf: (section: string) => Config,
): Promise<string[]> {
  const lines: string[] = [];
  for (const group of groupBy(batches, ({ setup }) => [setup.client.id]).values()) {
    const { setup, section } = group.at(-1) as Batch;
    const entries = [...new Map(group.flatMap(({ servers }) => servers).map((entry) => [entry.name, entry])).values()];
    const listed = entries.filter((entry) => findings.get(entry)?.tools.length);
    if (listed.length === 0) continue;
    const tools = listed.flatMap((entry) =>
      (findings.get(entry)?.tools ?? []).map(({ name, description, inputSchema }) => ({
        name: `mcp__${entry.name}__${name}`,
        description,
        inputSchema,
      })),
    );
    const mcpServers = Object.fromEntries(listed.map(({ name, server }) => [name, server]));
    const after = await tokensThroughShell({ ...configOf(section), mcpServers });
    const { name, defersTools } = setup.client;
    const whole = tokensOf(tools);
    const before = defersTools ? tokensOf([tools.map((tool) => tool.name).join(" ")]) : whole;
    const now = defersTools
      ? `${name} defers these tools (${figure(whole)} tokens), and sends at most their names: ${figure(before)} tokens`
      : `${name} sends these tools whole: ${figure(before)} tokens`;
    const verdict =
      before > after ? `about ${figure(before - after)} tokens saved on every request` : "no tokens saved";
    lines.push(`${now}. mcpsh takes ${figure(after)}, so ${verdict}.`);
  }
  return lines;
}
