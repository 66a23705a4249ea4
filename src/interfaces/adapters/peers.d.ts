// The frameworks are too heavy to install for every build, so here their names stand for anything.
// This file is not published, and test/adapters/types.test.ts checks the adapters without it, against the real types.
// biome-ignore-all lint/suspicious/noExplicitAny: see above.

declare module "ai" {
  export const asSchema: any, jsonSchema: any;
  export type Tool<_Input = any, _Output = any> = any;
}

declare module "openai/resources/chat/completions" {
  export type ChatCompletionMessage = any;
  export type ChatCompletionMessageParam = any;
}

declare module "openai/resources/responses/responses" {
  export type FunctionTool = any;
  export type Response = any;
  export type ResponseInputItem = any;
}

declare module "@anthropic-ai/sdk/lib/tools/ToolError" {
  export const ToolError: any;
}

declare module "@anthropic-ai/sdk/lib/tools/BetaRunnableTool" {
  export type BetaRunnableTool = any;
}

declare module "@openai/agents" {
  export const RunContext: any;
  export type FunctionTool<_Context = any, _Parameters = any, _Result = any> = any;
  export type Tool<_Context = any> = any;
}

declare module "@anthropic-ai/claude-agent-sdk" {
  export const createSdkMcpServer: any;
  export type McpSdkServerConfigWithInstance = any;
  export type SdkMcpToolDefinition<_Shape = any> = any;
}

declare module "@langchain/core/messages" {
  export const ToolMessage: any;
  export type ToolMessage = any;
}

declare module "@langchain/core/tools" {
  export const tool: any;
  export type StructuredToolInterface = any;
  export type ToolRunnableConfig = any;
}

declare module "@langchain/core/utils/json_schema" {
  export const toJsonSchema: any;
}

declare module "langchain" {
  export type AgentMiddleware = any;
  export type ModelRequest = any;
  export type ToolCallRequest = any;
}
