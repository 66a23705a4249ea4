import { defaultLimits } from "../../bash/runtime/limits.js";

/** The config of an empty file. The schema takes its defaults from here, and a start with no config needs no schema. */
export const defaults = {
  mcpServers: {},
  tools: [],
  commands: [],
  files: {},
  mounts: [],
  env: {},
  bashOptions: { toolExclusionMode: "WhiteList" as const, allowDataPersistence: false },
  timeoutMs: 60_000,
  maxOutputChars: 4096,
  limits: defaultLimits,
  policy: { askTimeoutMs: 300_000, maxCallsPerRun: 1000, maxConcurrentCalls: 16 },
  toolMode: "normal" as const,
};
