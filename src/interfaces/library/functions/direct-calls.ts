// Calls that reach a tool or a source with no script around them.

import type { FileSystem } from "../../../bash/fs/file-system.js";
import { ShellError, Stop } from "../../../bash/runtime/errors.js";
import type { JsonObject } from "../../../bash/text/json.js";
import { extraTool } from "../../../tools/catalog/rules.js";
import { callTool } from "../../../tools/policy/gate.js";
import type { RequestScope } from "../../../tools/policy/request-scope.js";
import type { Files } from "../../../tools/protocol/files.js";
import { errorResult, withLine } from "../../../tools/protocol/results.js";
import type { Source, ToolResult } from "../../../tools/protocol/source.js";
import type { Engine } from "../engine.js";
import { type HostOptions, ShellRequest } from "../request.js";
import { Run } from "../run.js";
import { dispatch } from "./dispatch.js";

/** Answers a call to any function but `shell`. A direct tool's arguments and result pass as they are. */
export function callFunction(
  engine: Engine,
  scope: RequestScope,
  fs: FileSystem,
  files: () => Files,
  name: string,
  args: JsonObject,
  options: HostOptions,
): Promise<ToolResult> {
  return answer(engine, scope, name, options, (run) => dispatch(run, engine.config, fs, files, name, args));
}

/** `args` holds a method for prompts or resources, and its parameters. The result has the fields of the answer. */
export function requestFromSource(
  engine: Engine,
  scope: RequestScope,
  source: Source,
  args: JsonObject,
  options: HostOptions,
): Promise<ToolResult> {
  const isPrompt = args.method === "prompts/get" || (args.ref as JsonObject | undefined)?.type === "ref/prompt";
  const tool = extraTool(source, isPrompt ? "prompts" : "resources");
  return answer(engine, scope, tool.name, options, ({ context, budget }) =>
    callTool(context, { tool, args, kind: "request" }, budget),
  );
}

async function answer(
  engine: Engine,
  scope: RequestScope,
  name: string,
  options: HostOptions,
  work: (run: Run) => Promise<ToolResult>,
): Promise<ToolResult> {
  const request = new ShellRequest(engine, options);
  const run = new Run(engine, scope, request);
  run.timeoutAdvice = " A longer timeoutMs of its source allows more.";
  const { notices } = run.context;
  try {
    const result = await request.follow(run.budget, () => work(run));
    return result instanceof Stop
      ? errorResult(await run.conclusion(false))
      : withLine(result, [...notices].join("\n"));
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    return errorResult([...notices, error.report(name.slice(0, 200)).trimEnd()].join("\n"));
  } finally {
    run.close();
  }
}
