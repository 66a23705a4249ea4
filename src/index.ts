export { toolContextCount } from "./adapters/tool-context.js";
export type { AuditEvent, Callbacks, Caller, CallHook, HookVerdict, PendingCall, Skill } from "./catalog/control.js";
export type {
  Answer,
  Attachment,
  ContentBlock,
  JsonSchema,
  Progress,
  Question,
  ToolAnnotations,
  ToolDefinition,
  ToolResult,
} from "./catalog/source.js";
export type { Limits } from "./io/limits.js";
export { createShell } from "./shell/create-shell.js";
export type * from "./shell/types.js";
export type { FunctionContext, FunctionTool } from "./sources/function-source.js";
export type { ServerConfig } from "./sources/server-config.js";
