import * as z from "zod/mini";
import { defaults } from "./defaults.js";

const names = z.array(z.string().check(z.minLength(1)));
const count = z.int().check(z.positive());

/** Other keys are let through, since skills exported by other programs carry their own. */
export const skillSchema = z.looseObject({
  slug: z.string().check(z.regex(/^\S+$/, "a slug is one word")),
  description: z.optional(z.string()),
  instructions: z.string(),
  options: z.optional(z.looseObject({ allowedToolsNames: z.optional(names) })),
});

const policySchema = z.strictObject({
  deny: z.optional(names),
  ask: z.optional(names),
  allow: z.optional(names),
  askBy: z.optional(z.enum(["mcpsh", "client"])),
  readOnly: z.optional(z.boolean()),
  askTimeoutMs: z._default(count, defaults.policy.askTimeoutMs),
  maxCallsPerRun: z._default(count, defaults.policy.maxCallsPerRun),
  maxConcurrentCalls: z._default(count, defaults.policy.maxConcurrentCalls),
  webhook: z.optional(
    z.strictObject({
      url: z.url({ protocol: /^https?$/ }),
      headers: z.optional(z.record(z.string(), z.string())),
      timeoutMs: z.optional(count),
    }),
  ),
});

const auditSchema = z.strictObject({
  file: z.optional(z.string()),
  includeScripts: z.optional(z.boolean()),
  includeArguments: z.optional(z.boolean()),
});

/** The config keys that decide who may see and call what. A string among `skills` is a path, as is `audit.file`. */
export const controlShape = {
  policy: z.prefault(policySchema, {}),
  skills: z.optional(z.array(z.union([z.string(), skillSchema]))),
  hideToolsWithoutSkill: z.optional(z.boolean()),
  alwaysVisibleTools: z.optional(names),
  toolMode: z._default(z.enum(["normal", "search"]), defaults.toolMode),
  scopes: z.optional(z.record(z.string(), names)),
  audit: z.optional(auditSchema),
};
