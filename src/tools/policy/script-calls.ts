// The calls that a script makes. Their failures are noted for the account, and taint what the script makes of them.

import type { Context } from "../../bash/command/context.js";
import { isLive } from "../../bash/io/taint.js";
import { Drain, messageOf, Stop } from "../../bash/runtime/errors.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { mayWrite } from "../catalog/globs.js";
import type { ToolResult } from "../protocol/source.js";
import { describeCall } from "./account.js";
import type { CallContext } from "./call-context.js";
import type { CallEntry } from "./call-record.js";
import { callTool, type GatedCall } from "./gate.js";

const maxMessageChars = 500;

/** `isRaw`: the whole result goes to stdout, even if it is an error. */
export async function callFromScript(
  context: CallContext,
  call: GatedCall,
  io: Context,
  isRaw = false,
): Promise<ToolResult> {
  const entry = context.record.begin(call.tool.name, call.args);
  const writes = mayWrite(call.tool.definition);
  const failedInput = writes ? io.process.taints?.find(isLive)?.failure.label : undefined;
  if (writes) io.process.noteWrite();
  io.fs.beforeToolCall?.(() => JSON.stringify(call.args));
  try {
    const result = await callTool(context, failedInput ? { ...call, failedInput } : call, io.budget, entry);
    if (result.isError) noteFailure(entry, errorTextOf(result), io, isRaw);
    return result;
  } catch (error) {
    // A stop prints nothing of its own.
    noteFailure(entry, causeOf(error), io, false, error instanceof Stop);
    throw error;
  }
}

/** For a call that never reached the gate, as with a bad flag. */
export function noteUnsent({ record }: CallContext, tool: string, error: unknown, io: Context): void {
  if (!(error instanceof Stop)) noteFailure(record.begin(tool, undefined), messageOf(error), io, false);
}

function noteFailure(entry: CallEntry, text: string, io: Context, isPrinted: boolean, isSilent = false): void {
  const isShown = !isSilent && io.descriptors[isPrinted ? 1 : 2]?.output?.isShown === true;
  entry.failure = { message: clip(oneLine(text.slice(0, 2 * maxMessageChars)), maxMessageChars), isShown };
  io.process.fail(describeCall(entry), isPrinted ? "{" : `${io.name}: ${text}`, isPrinted);
}

function causeOf(error: unknown): string {
  if (error instanceof Drain) return error.kind === "limit" ? "over the limit" : "too little time left";
  return error instanceof Stop ? "cut off" : messageOf(error);
}

function errorTextOf({ content }: ToolResult): string {
  return content.map(({ text }) => text).find((text) => typeof text === "string") ?? "it gave no message";
}
