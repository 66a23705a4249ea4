import type { Context } from "../../../command/context.js";
import { maxPathLength } from "../../../fs/file-system.js";
import { compileRegex, escapeRegex, type Regex } from "../../../pattern/regex.js";
import type { Budget } from "../../../runtime/budget.js";
import { UsageError } from "../../../runtime/errors.js";
import { entryOverhead } from "../../../runtime/limits.js";

/** A line of a `.gitignore` file. */
export interface IgnoreRule {
  /** Fits a path relative to the file's directory. */
  regex: Regex;
  isNegated: boolean;
  needsDirectory: boolean;
}

const wildcards: Record<string, string> = {
  "**/": "(.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
  "{": "(",
  "}": ")",
};

export function parseIgnoreRule(line: string, ignoreCase = false): IgnoreRule {
  if (line.length > maxPathLength) throw new UsageError(`a glob is over ${maxPathLength} characters`);
  const isNegated = line.startsWith("!");
  const glob = line.slice(isNegated ? 1 : 0).replace(/\/$/, "");
  let depth = 0;
  const source = glob.replace(/^\//, "").replace(/(?<=^|\/)\*\*(?:\/|$)|\[[!^]?.[^\]]*\]|\\?./gsu, (part) => {
    if (part === "{") depth++;
    if (part === "}" && depth-- === 0) return "\\}";
    if (part === "," && depth > 0) return "|";
    return (
      wildcards[part] ?? (/^\[./s.test(part) ? part.replace(/^\[!/, "[^") : escapeRegex(part.replace(/^\\(?=.)/s, "")))
    );
  });
  // Without a slash, a rule fits at any depth.
  const whole = (glob.includes("/") ? "" : "(.*/)?") + source + ")".repeat(Math.max(depth, 0));
  return {
    regex: compileRegex(whole, { dialect: "extended", whole: "text", ignoreCase }),
    isNegated,
    needsDirectory: line.endsWith("/"),
  };
}

export async function readIgnoreRules(io: Context, path: string): Promise<IgnoreRule[]> {
  if (io.fs.find(path, io.cwd)?.type !== "file") return [];
  const rules: IgnoreRule[] = [];
  for await (const lines of io.lines(io.openInput(path))) {
    for (const line of lines.map((text) => text.replace(/^\ufeff/, "").trimEnd())) {
      if (line === "" || line.startsWith("#")) continue;
      io.hold(16 * entryOverhead);
      rules.push(parseIgnoreRule(line));
      await io.budget.tick();
    }
  }
  return rules;
}

/** The last rule that fits decides. */
export async function decidingRule(
  rules: IgnoreRule[],
  path: string,
  isDirectory: boolean,
  budget: Budget,
): Promise<IgnoreRule | undefined> {
  for (const rule of rules.toReversed()) {
    if ((isDirectory || !rule.needsDirectory) && (await rule.regex.test(path, budget))) return rule;
  }
  return undefined;
}
