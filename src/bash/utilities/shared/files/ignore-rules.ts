import type { Context } from "../../../command/context.js";
import { maxPathLength } from "../../../fs/file-system.js";
import { compileRegex, escapeRegex, type Regex } from "../../../pattern/regex.js";
import type { Budget } from "../../../runtime/budget.js";
import { UsageError } from "../../../runtime/errors.js";
import { entryOverhead } from "../../../runtime/limits.js";
import { preview } from "../../../text/text.js";

/** A line of a `.gitignore` file. */
export interface IgnoreRule {
  /** Fits a path relative to the file's directory. */
  regex: Regex;
  isNegated: boolean;
  needsDirectory: boolean;
}

const wildcards: Record<string, string> = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
/** `**` is special only as a whole part of a path, which may also start or end a choice in braces. */
const globPart = /(?<=^|[/{,])\*\*(?:\/|(?=$|[,}]))|\[[!^]?.[^\]]*\]|\\?./gsu;

/** A blank line or a comment has no rule. */
export function parseIgnoreRule(written: string, ignoreCase = false): IgnoreRule | undefined {
  if (written.length > maxPathLength) throw new UsageError(`a glob is over ${maxPathLength} characters`);
  const line = written.endsWith("\\ ") ? written : written.trimEnd();
  if (line === "" || line.startsWith("#")) return undefined;
  const isNegated = line.startsWith("!");
  const glob = line.slice(isNegated ? 1 : 0).replace(/\/$/, "");
  // Without a slash, a rule fits at any depth.
  const source = (glob.includes("/") ? "" : "(.*/)?") + regexSource(glob.replace(/^\//, ""));
  return {
    regex: compileRegex(source, { dialect: "extended", whole: "text", ignoreCase }),
    isNegated,
    needsDirectory: line.endsWith("/"),
  };
}

function regexSource(glob: string): string {
  let source = "";
  let depth = 0;
  for (const [part] of glob.matchAll(globPart)) {
    if (part === "{" || part === "}") {
      depth += part === "{" ? 1 : -1;
      if (depth < 0) break;
      source += part === "{" ? "(" : ")";
    } else if (part === "," && depth > 0) source += "|";
    else if (/^\[./s.test(part)) source += part.replace(/^\[!/, "[^");
    else source += wildcards[part] ?? escapeRegex(part.replace(/^\\(?=.)/s, ""));
  }
  if (depth === 0) return source;
  throw new UsageError(`the braces in the glob ${preview(glob)} do not pair up`, {
    hint: "Write \\{ for a plain one.",
  });
}

/** A line that is not valid is reported, and the others still hold. */
export async function readIgnoreRules(io: Context, path: string): Promise<IgnoreRule[]> {
  if (io.fs.find(path, io.cwd)?.type !== "file") return [];
  const rules: IgnoreRule[] = [];
  for await (const lines of io.lines(io.openInput(path))) {
    for (const line of lines) {
      try {
        const rule = parseIgnoreRule(line.replace(/^\ufeff/, ""));
        if (!rule) continue;
        io.hold(16 * entryOverhead);
        rules.push(rule);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        await io.warn(`${path}: a rule is skipped: ${error.message}`);
      }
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
