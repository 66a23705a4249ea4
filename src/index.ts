export type { Limits } from "./bash/runtime/limits.js";
export { toolContextCount } from "./interfaces/adapters/tool-context.js";
export { createShell } from "./interfaces/library/create-shell.js";
export type * from "./interfaces/library/types.js";
export type {
  Approval,
  Audience,
  AuditEvent,
  Callbacks,
  Caller,
  CallHook,
  HookVerdict,
  PendingCall,
  RankedTool,
  Ranker,
  RecordedCall,
  ResultHook,
  ToolMode,
} from "./tools/policy/control.js";
export type { Skill } from "./tools/protocol/skill.js";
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
} from "./tools/protocol/source.js";
export type { FunctionContext, FunctionTool } from "./tools/sources/function-source.js";
export type { ServerConfig } from "./tools/sources/server-config.js";
