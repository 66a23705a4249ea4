import { closestNames } from "../../../bash/text/suggest.js";
import { preview } from "../../../bash/text/text.js";
import { compileGlobs, matchesAny } from "../../../tools/catalog/globs.js";
import type { NamedTool } from "../../../tools/catalog/names.js";
import type { AuditEvent, CallHook } from "../../../tools/policy/control.js";
import { errorResult } from "../../../tools/protocol/results.js";
import type { ToolDefinition, ToolResult } from "../../../tools/protocol/source.js";
import type { Config } from "../../config/schema.js";
import { ShellSession } from "../../library/session.js";
import type { CallOptions, Session } from "../../library/types.js";
import { failureOf, openFresh } from "../inventory.js";
import type { ReplayTask } from "./tasks.js";

export const modes = ["direct", "shell"] as const;
export type Mode = (typeof modes)[number];

/** What one run of a task has: its own connections and session, and the record of its tool calls. */
export interface Trial {
  session: Session;
  tools: readonly NamedTool[];
  succeeded: ReadonlySet<string>;
  /** The tools whose calls were refused for not being read-only. */
  refused: ReadonlySet<string>;
}

/** The baseline: the tools as functions, and no shell. */
class DirectSession extends ShellSession {
  override async definitions(): Promise<ToolDefinition[]> {
    return (await super.definitions()).filter(({ name }) => name !== "shell");
  }

  override async call(name: string, args?: Record<string, unknown>, options?: CallOptions): Promise<ToolResult> {
    return name === "shell" ? errorResult("shell: no such function") : super.call(name, args, options);
  }
}

function allDirect(config: Config): Config {
  const bashOptions = { ...config.bashOptions, toolList: [], toolExclusionMode: "WhiteList" as const };
  return { ...config, bashOptions, toolMode: "normal" };
}

/** Tools that are not read-only stay listed, so that the tokens are those of real use, but only `allow` lets them run. */
export async function withTrial<T>(
  config: Config,
  mode: Mode,
  allow: readonly string[],
  work: (trial: Trial) => Promise<T>,
): Promise<T> {
  const allowed = await compileGlobs(allow);
  const succeeded = new Set<string>();
  const refused = new Set<string>();
  const beforeCall: CallHook = ({ tool: name, annotations }) => {
    if (annotations?.readOnlyHint === true) return undefined;
    if (engine.pool.catalog.tools.some((tool) => tool.name === name && matchesAny(allowed, tool))) return undefined;
    refused.add(name);
    return { block: "only read-only tools may run here" };
  };
  const onAudit = (event: AuditEvent): void => {
    if (event.event === "call" && event.outcome === "ok") succeeded.add(event.tool);
  };
  const engine = await openFresh(mode === "direct" ? allDirect(config) : config, { beforeCall, onAudit });
  try {
    for (const source of engine.pool.catalog.sources) {
      const failure = failureOf(source);
      if (failure) throw new Error(`source ${source.name} failed: ${failure}`);
    }
    const session = new (mode === "direct" ? DirectSession : ShellSession)(engine);
    return await work({ session, tools: engine.pool.catalog.tools, succeeded, refused });
  } finally {
    await engine.close();
  }
}

/** Finds the misspelt names before any tokens are paid for. */
export async function checkNames(
  { tools }: Trial,
  tasks: readonly ReplayTask[],
  allow: readonly string[],
): Promise<void> {
  if (tools.length === 0) throw new Error("there are no tools to compare. Give --config FILE or --demo.");
  const names = tools.map(({ name }) => name);
  const unknown = (place: string, name: string): Error => {
    const [near] = closestNames(name, names);
    const fix = near ? `Did you mean ${near}?` : "Use full names, as mcpsh audit lists them.";
    return new Error(`${place}: ${preview(name)} matches no tool. ${fix}`);
  };
  const idle = (await compileGlobs(allow)).find((glob) => !tools.some(glob.matches));
  if (idle) throw unknown("--allow", idle.pattern);
  for (const [index, { check }] of tasks.entries()) {
    const missing = check.calls.find((name) => !names.includes(name));
    if (missing) throw unknown(`tasks[${index}].check.calls`, missing);
  }
}
