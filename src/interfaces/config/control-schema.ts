import * as z from "zod/mini";
import { defaults } from "./defaults.js";
import { count, flag, strings, text, webUrl, word, words } from "./schema-parts.js";

/** Other keys are let through, since skills exported by other programs carry their own. */
export const skillSchema = z.looseObject({
  slug: z.string().check(z.regex(/^\S+$/, "a slug is one word")),
  description: text,
  instructions: z.string(),
  options: z.optional(z.looseObject({ allowedToolsNames: words })),
});

const policySchema = z.strictObject({
  deny: words,
  ask: words,
  allow: words,
  askBy: z.optional(z.enum(["mcpsh", "client"])),
  readOnly: flag,
  askTimeoutMs: z._default(count, defaults.policy.askTimeoutMs),
  maxCallsPerRun: z._default(count, defaults.policy.maxCallsPerRun),
  maxConcurrentCalls: z._default(count, defaults.policy.maxConcurrentCalls),
  webhook: z.optional(
    z.strictObject({
      url: webUrl,
      headers: strings,
      timeoutMs: z.optional(count),
    }),
  ),
});

const auditSchema = z.strictObject({
  file: text,
  includeScripts: flag,
  includeArguments: flag,
});

/** The config keys that decide who may see and call what. A string among `skills` is a path, as is `audit.file`. */
export const controlShape = {
  policy: z.prefault(policySchema, {}),
  skills: z.optional(z.array(z.union([z.string(), skillSchema]))),
  hideToolsWithoutSkill: flag,
  alwaysVisibleTools: words,
  toolMode: z._default(z.enum(["normal", "search"]), defaults.toolMode),
  scopes: z.optional(z.record(z.string(), z.array(word))),
  audit: z.optional(auditSchema),
};
