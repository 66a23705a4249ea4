import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { messageOf } from "../../bash/runtime/errors.js";
import { firstSentence } from "../../bash/text/prose.js";
import type { CatalogTool } from "../../tools/catalog/names.js";
import { typeScriptOf } from "../../tools/commands/help/types.js";
import type { JsonSchema } from "../../tools/protocol/source.js";
import { Engine } from "../library/engine.js";
import { sourceFlags } from "./flags.js";
import { configFor } from "./open.js";
import { print, warnOnStderr } from "./this-process.js";

const usage = `Usage: mcpsh types [--config FILE | --demo] [--out FILE]

Writes TypeScript types for the arguments and results of the tools that the policy allows.
Use them as Tools["NAME"]["arguments"] and Tools["NAME"]["result"].
`;
const unavailableCode = 69;

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { ...sourceFlags, out: { type: "string", short: "o" } } });
  if (values.help) return print(usage);
  const config = await configFor(values);
  const engine = await Engine.open(config, { onWarning: warnOnStderr });
  try {
    const { catalog } = engine.pool;
    await Promise.all(catalog.sources.map((source) => source.listed()));
    const failures = catalog.sources.flatMap(({ name, status }) =>
      status.state === "failed" ? `${name}: ${[status.cause, status.fix].filter(Boolean).join(". ")}` : [],
    );
    if (failures.length > 0) {
      warnOnStderr(`${failures.join("\n")}\nNo types were written.`);
      return unavailableCode;
    }
    const skills = catalog.rules.skills.map(({ slug }) => slug);
    const { tools } = catalog.view({ scopes: Object.keys(config.scopes ?? {}), sources: undefined, skills });
    const text = await declarationsFor(tools);
    if (values.out === undefined) process.stdout.write(text);
    else await writeFile(values.out, text);
    return 0;
  } finally {
    await engine.close();
  }
}

/** Each schema has a namespace of its own, since two may use one name for different definitions. */
export async function declarationsFor(tools: readonly Pick<CatalogTool, "name" | "definition">[]): Promise<string> {
  const spaces: string[] = [];
  const declare = async (
    tool: string,
    type: "Arguments" | "Result",
    schema: JsonSchema | undefined,
  ): Promise<string> => {
    if (!schema) return "unknown";
    // `$` and a code for each other character keep names such as `a-b` and `a_b` apart.
    const space = `${type}_${tool.replace(/\W/g, (char) => `$${char.charCodeAt(0).toString(16).padStart(4, "0")}`)}`;
    try {
      spaces.push(`declare namespace ${space} {\n${(await typeScriptOf(schema, type)).trim()}\n}`);
      return `${space}.${type}`;
    } catch (error) {
      warnOnStderr(`${tool}: the type of its ${type.toLowerCase()} is unknown: ${messageOf(error)}`);
      return "unknown";
    }
  };
  const entries: string[] = [];
  for (const { name, definition } of tools.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const summary = firstSentence(definition.description, 200).replaceAll("*/", "* /");
    if (summary) entries.push(`  /** ${summary} */`);
    const input = await declare(name, "Arguments", definition.inputSchema);
    const output = await declare(name, "Result", definition.outputSchema);
    entries.push(`  ${JSON.stringify(name)}: { arguments: ${input}; result: ${output} };`);
  }
  const index = ["export interface Tools {", ...entries, "}"].join("\n");
  return `${["// Written by `mcpsh types`.", index, ...spaces].join("\n\n")}\n`;
}
