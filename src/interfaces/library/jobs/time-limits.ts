// The time limits that let work outlive its call.
import type { Config } from "../../config/schema.js";

/** The source's own `timeoutMs`, if it is longer than a call of `shell` may take. */
export function longTimeoutOf({ mcpServers, timeoutMs, isTimeoutFinal }: Config, source: string): number | undefined {
  const own = (mcpServers[source] as { timeoutMs?: number } | undefined)?.timeoutMs;
  return own !== undefined && own > timeoutMs && !isTimeoutFinal ? own : undefined;
}

export function allowsJobs(config: Config): boolean {
  if (config.jobTimeoutMs !== undefined) return true;
  for (const source in config.mcpServers) if (longTimeoutOf(config, source)) return true;
  return false;
}

/** For `--timeout`: one limit for calls, jobs and sources alike. */
export function withTimeLimit(config: Config, timeoutMs: number): Config {
  return { ...config, timeoutMs, jobTimeoutMs: timeoutMs, isTimeoutFinal: true };
}
