import { compileGlobs, compileOwnNames, isClass, matchesAny } from "../../tools/catalog/globs.js";
import type { Preapproval } from "../../tools/policy/call-context.js";

/** The tools that `--allow` names, by their full or short names. A denied tool never gets as far as approval. */
export async function allowing(patterns: readonly string[] = []): Promise<Preapproval> {
  const globs = await compileGlobs(patterns);
  const isNamed = await compileOwnNames(patterns.filter((pattern) => !isClass(pattern)));
  return {
    covers: (tool) => matchesAny(globs, tool) || isNamed(tool.definition.name),
    advice: ({ name }) => `If the user agrees, add --allow ${name}`,
  };
}
