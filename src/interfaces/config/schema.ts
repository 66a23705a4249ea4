import * as z from "zod/mini";
import { defaultLimits, type Limits } from "../../bash/runtime/limits.js";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import type { CommandSummary } from "../../tools/policy/control.js";
import type { FunctionTool } from "../../tools/sources/function-source.js";
import type { ServerConfig } from "../../tools/sources/server-config.js";
import { fromAivax, isAivax } from "./aivax.js";
import { controlShape } from "./control-schema.js";
import { defaults } from "./defaults.js";
import { ConfigError } from "./errors.js";
import { gatewayShape } from "./gateway-schema.js";
import { callback, count, flag, milliseconds, text, word, words } from "./schema-parts.js";
import { parseServers } from "./server-entry.js";
import { validate } from "./validate.js";

const fileContent = z.custom<string | Uint8Array>(
  (value) => typeof value === "string" || value instanceof Uint8Array,
  "must be a string or bytes",
);
const anyObject = z.record(z.string(), z.unknown());

const limitsShape = Object.fromEntries(
  Object.entries(defaultLimits).map(([name, size]) => [name, z._default(count, size)]),
) as Record<keyof Limits, z.ZodMiniDefault<typeof count>>;

const bashOptionsSchema = z.strictObject({
  toolList: words,
  toolExclusionMode: z._default(z.enum(["WhiteList", "BlackList"]), defaults.bashOptions.toolExclusionMode),
  allowDataPersistence: z._default(z.boolean(), defaults.bashOptions.allowDataPersistence),
});

const mountSchema = z.strictObject({
  path: word,
  at: z.optional(word),
  writable: flag,
});

/** The keys of a config file. */
export const fileShape = {
  $schema: text,
  mcpServers: z.prefault(anyObject, {}),
  bashOptions: z.prefault(bashOptionsSchema, {}),
  roots: words,
  mounts: z._default(z.array(mountSchema), []),
  env: z._default(z.record(z.string(), z.string()), {}),
  timeoutMs: z._default(milliseconds, defaults.timeoutMs),
  maxOutputChars: z._default(count, defaults.maxOutputChars),
  maxRequestedOutputChars: z.optional(count),
  jobTimeoutMs: z.optional(milliseconds),
  maxMemoryMb: z.optional(count),
  limits: z.prefault(z.strictObject(limitsShape), {}),
  ...controlShape,
  ...gatewayShape,
};

const functionToolSchema = z.looseObject({
  name: word,
  description: text,
  inputSchema: z.optional(anyObject),
  execute: callback(),
});

const commandSchema = z.looseObject({
  name: z.string().check(z.regex(/^[A-Za-z_][\w.-]*$/, "must be a word of letters, digits, _, . and -")),
  summary: z.string(),
  help: text,
  run: callback(),
});

/** `createShell` takes these too. */
const optionsSchema = z.strictObject({
  ...fileShape,
  tools: z.optional(z.array(functionToolSchema)),
  commands: z.optional(z.array(commandSchema)),
  files: z.optional(anyObject),
});

export type Config = Omit<z.output<typeof optionsSchema>, "mcpServers" | "tools" | "commands" | "files"> & {
  mcpServers: Record<string, ServerConfig>;
  tools: FunctionTool[];
  commands: CommandSummary[];
  files: Record<string, string | Uint8Array>;
  /** The directory of a new session, if not its home. */
  startIn?: string;
  /** From `--timeout`: not even a source's own `timeoutMs` lets anything pass the shell's. */
  isTimeoutFinal?: boolean;
};

/** Each server carries its own roots, so that whatever starts one gives it the same. */
function withRoots(servers: Config["mcpServers"], roots: string[] | undefined): Config["mcpServers"] {
  if (!roots) return servers;
  return Object.fromEntries(Object.entries(servers).map(([name, server]) => [name, { roots, ...server }]));
}

/** For a file, whose error must list a file's keys, `more` among them, and not those of `createShell`. */
export function refuseUnknownKeys(document: JsonObject, more: z.core.$ZodShape): void {
  const unknown = Object.entries(document).filter(([key]) => !Object.hasOwn(optionsSchema.shape, key));
  if (unknown.length > 0) validate(z.strictObject({ ...fileShape, ...more }), Object.fromEntries(unknown));
}

/** Checks a config or `createShell`'s options, and fills in the defaults. Its own result passes unchanged. */
export function parseConfig(value: unknown = {}): Config {
  const given = isObject(value) && isAivax(value) ? fromAivax(value, Object.keys(optionsSchema.shape)) : value;
  const config = validate(optionsSchema, given);
  // The caller's own objects, not copies: a tool's `execute` may use `this`.
  const { tools = [], commands = [] } = given as Config;
  const files = validate(z.record(z.string(), fileContent), config.files ?? {}, ["files"]);
  const badName = Object.keys(config.env).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (badName !== undefined) throw new ConfigError(`env.${badName}: a variable's name has only letters, digits and _.`);
  return { ...config, mcpServers: withRoots(parseServers(config.mcpServers), config.roots), tools, commands, files };
}
