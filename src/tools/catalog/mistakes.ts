import { shortList } from "../../bash/text/prose.js";
import type { LoadedSkill } from "../protocol/skill.js";
import { type Catalog, isListed } from "./catalog.js";
import { isClass } from "./globs.js";
import { type NamedTool, prefixOf } from "./names.js";
import { comparable, extraKinds, extraTool } from "./rules.js";

/** The patterns and names in the config that match no tool, of those whose sources have all been listed. */
export function findMistakes(catalog: Catalog, ownNames: readonly string[]): string[] {
  const { patterns, skills, settings } = catalog.rules;
  const lists = [
    { key: "alwaysVisibleTools", names: settings.alwaysVisibleTools ?? [] },
    ...skills.map((skill) => ({ key: `skill ${skill.slug}`, names: namesMeantForUs(skill) })),
  ].filter(({ names }) => names.length > 0);
  if (patterns.length + lists.length === 0) return [];

  const { sources, tools } = catalog;
  const unlisted = sources.filter((source) => !isListed(source));
  const extras = sources.flatMap((source) => (source.request ? extraKinds.map((kind) => extraTool(source, kind)) : []));
  const candidates = [...tools, ...extras];
  const idlePatterns = patterns
    .filter(([, glob]) => !isClass(glob.pattern))
    .filter(([, glob]) => !ownNames.includes(glob.pattern) && !unlisted.some((source) => glob.reaches(source)))
    .filter(([, glob]) => !candidates.some((tool) => (glob.strict ?? glob).matches(tool)))
    .map(([key, { pattern, matches }]) => mistake(key, pattern, candidates.filter(matches)));

  const known = new Set([...candidates.map(({ name }) => name), ...ownNames].map(comparable));
  const isUnknown = (name: string): boolean =>
    !known.has(comparable(name)) &&
    !unlisted.some((source) => comparable(name).startsWith(comparable(prefixOf(source))));
  const unknownNames = lists.flatMap(({ key, names }) => names.filter(isUnknown).map((name) => mistake(key, name, [])));
  return [...idlePatterns, ...unknownNames];
}

/** `meant` are the tools that a rule holds for all the same, by their short names. */
function mistake(key: string, pattern: string, meant: readonly NamedTool[]): string {
  const effect =
    meant.length > 0
      ? ` by its full name, and is taken to mean ${shortList(meant.map(({ name }) => name))}`
      : ", so it has no effect";
  return `${key}: ${JSON.stringify(pattern)} matches no tool${effect}. Use full names (mcp_SOURCE_TOOL), as help SOURCE lists them.`;
}

/** A published skill names the tools of other clients too, such as `Read` and `mcp__github__get_issue`. */
function namesMeantForUs({ options, sideFiles }: LoadedSkill): readonly string[] {
  const isPublished = sideFiles !== undefined;
  return (options?.allowedToolsNames ?? []).filter((name) =>
    isPublished ? /^mcp_[^_]/i.test(name) : !name.startsWith("mcp__"),
  );
}
