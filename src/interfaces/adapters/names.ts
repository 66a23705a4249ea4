import { createHash } from "node:crypto";

export const maxNameLength = 64;
/** What OpenAI, Anthropic and Gemini all take. `__proto__` would be lost as the key of a framework's table. */
export const toolNameRule = /^(?!__proto__$)[A-Za-z_][\w-]*$/;
/** Anthropic's rule for the properties of a tool's input. */
export const propertyNameRule = /^[\w.-]+$/;

/**
 * Maps each name to one that obeys the rule. A changed name ends in a hash of the old one,
 * so it means the same in every list and every process.
 */
export function safeNames(names: readonly string[], rule: RegExp, maxLength = maxNameLength): Map<string, string> {
  const taken = new Set(names);
  const rename = (name: string, seed: string): string => {
    const hash = createHash("sha256").update(seed).digest("hex").slice(0, 6);
    // The end is kept, since that is where the tools of one source differ.
    const stem = name.replace(/[^\w-]+/g, "_").slice(hash.length + 1 - maxLength);
    const renamed = `${stem.replace(/^[^A-Za-z]+/, "") || "x"}_${hash}`;
    if (taken.has(renamed)) return rename(name, `${seed}+`);
    taken.add(renamed);
    return renamed;
  };
  return new Map(names.map((name) => [name, name.length <= maxLength && rule.test(name) ? name : rename(name, name)]));
}

/** For a tool that was renamed. Skills and `find_tools` speak of it by its own name. */
export function withAlias(description: string | undefined, ownName: string): string {
  return `${description ?? ""}\nAlso known as ${ownName}.`.trimStart();
}
