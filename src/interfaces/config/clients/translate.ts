import { specificity } from "../../../tools/catalog/globs.js";
import { wordOf } from "../../../tools/catalog/names.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import type { ClientRule } from "./client.js";
import { covers, intersection, overlaps } from "./wildcards.js";

/** One server under a client's rules, in our terms. */
export interface Translation {
  server: ServerConfig;
  ask: string[];
  allow: string[];
  /** The rules that could not be carried over. Each was taken at its strictest. */
  inexact: string[];
}

export function prefixFor(source: string): string {
  return `mcp_${wordOf(source)}_`;
}

export function notCarried(source: string, rule: string): string {
  return `${source}: ${rule} cannot be carried over exactly. Where it could stop a call, the call is stopped.`;
}

/** The rules that can decide something: no earlier one covers them, and none allows under a condition. */
function effective(rules: ClientRule[]): ClientRule[] {
  const kept: ClientRule[] = [];
  for (const rule of rules) {
    if (!rule.decision || (rule.inexact && rule.decision === "allow")) continue;
    // A call that a conditional `ask` does not match goes on to the later rules, which may deny it.
    const isCovered = kept.some(
      ({ tools, decision, inexact }) =>
        covers(tools, rule.tools) && !(inexact && decision === "ask" && rule.decision === "deny"),
    );
    if (!isCovered) kept.push(rule);
  }
  return kept;
}

export function restricted(server: ServerConfig, include: string[] | undefined, exclude: string[]): ServerConfig {
  const { includeTools, excludeTools = [] } = server;
  return {
    ...server,
    ...(include && { includeTools: includeTools ? intersection(includeTools, include) : include }),
    ...(exclude.length > 0 && { excludeTools: [...new Set([...excludeTools, ...exclude])] }),
  };
}

/**
 * Turns a client's rules, where the first match wins, into ours, where exclusion wins and then the narrower pattern.
 */
export function translate(name: string, server: ServerConfig, given: ClientRule[]): Translation {
  const rules = effective(given);
  const inexact = given.flatMap((rule) => rule.inexact ?? []);
  const lists = { ask: [] as string[], allow: [] as string[], deny: [] as string[] };
  let include: string[] | undefined;
  for (const [index, { tools, decision = "ask" }] of rules.entries()) {
    const earlier = rules
      .slice(0, index)
      .filter((rule) => rule.decision !== decision && rule.decision !== "deny" && overlaps(rule.tools, tools));
    if (decision === "deny" && tools === "*" && earlier.length > 0 && !rules[index]?.inexact) {
      include = earlier.filter((rule) => !rule.inexact).map((rule) => rule.tools);
      continue;
    }
    // Earlier rules that win in the client, but would lose under our precedence.
    const beaten = earlier.filter((rule) => {
      const lead = specificity(rule.tools) - specificity(tools);
      return decision === "deny" || (decision === "allow" ? lead < 0 : lead <= 0);
    });
    inexact.push(...beaten.map((rule) => `${rule.decision} ${rule.tools}, as an exception to ${decision} ${tools}`));
    if (decision !== "allow" || beaten.length === 0) lists[decision].push(tools);
  }
  const prefix = server.prefixTools === false ? "" : prefixFor(name);
  return {
    server: restricted(server, include, lists.deny),
    ask: lists.ask.map((tools) => prefix + tools),
    // Without a prefix, a pattern would allow the tools of other servers too.
    allow: lists.allow.filter((tools) => prefix || !/[*?]/.test(tools)).map((tools) => prefix + tools),
    inexact: [...new Set(inexact)],
  };
}

/** `mcp_db_*` also matches the tools of a server named `db_admin`, which the client's rule did not allow. */
export function guardsAgainst(allow: string[], sources: string[]): string[] {
  return sources.flatMap((source) => {
    const prefix = prefixFor(source);
    const isWider = (pattern: string): boolean => !pattern.startsWith(prefix) && overlaps(pattern, `${prefix}*`);
    return allow.some(isWider) && !allow.includes(`${prefix}*`) ? [`${prefix}*`] : [];
  });
}
