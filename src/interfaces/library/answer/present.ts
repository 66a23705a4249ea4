import { endedLine } from "../../../bash/text/text.js";
import type { Attachment, ContentBlock, ToolResult } from "../../../tools/protocol/source.js";
import type { Config } from "../../config/schema.js";
import type { RunResult } from "../types.js";
import type { Capture } from "./capture.js";
import type { SavedOutputs } from "./saved-outputs.js";

/** The streams of a finished run, and the text that the model reads. */
export async function present(
  capture: Capture,
  exitCode: number,
  maxChars: number,
  outputs: SavedOutputs,
  config: Config,
): Promise<Pick<RunResult, "text" | "stdout" | "stderr" | "truncated">> {
  capture.end();
  const { merged, conclusion } = capture;
  const [stdout, errors] = [capture.stdout.text, capture.stderr.text];
  const stderr = conclusion ? endedLine(errors) + conclusion : errors;
  const status = conclusion + (exitCode === 0 ? "" : `[exit ${exitCode}]`);
  if (merged !== undefined) {
    const text = status ? endedLine(merged) + status : merged;
    if (text.length <= maxChars) return { text, stdout, stderr, truncated: false };
  }
  const { cutToFit, shortenPages } = await import("./cap.js");
  const rest = endedLine(errors) + status;
  const shortened = shortenPages(stdout, capture.pages, maxChars - rest.length);
  if (shortened) return { text: shortened + rest, stdout, stderr, truncated: true };
  const isText = capture.stdout.raw === stdout;
  const later = isText ? { maxChars: config.maxOutputChars, maxRequested: config.maxRequestedOutputChars } : undefined;
  const path = outputs.nextPath();
  const save = (stream: "stdout" | "stderr"): string | undefined =>
    outputs.save(stream === "stdout" ? path : `${path}.err`, capture[stream].raw);
  const { condense } = await import("./condense.js");
  const condensed = condense(stdout, capture.echoes, maxChars - rest.length, () => save("stdout"));
  if (condensed) return { text: condensed + rest, stdout, stderr, truncated: true };
  return { text: cutToFit({ stdout, stderr: errors, status, maxChars, later, save }), stdout, stderr, truncated: true };
}

export function toToolResult({ text, attachments, exitCode, stillRunning }: RunResult): ToolResult {
  const isError = exitCode !== 0 && !stillRunning;
  return { content: [{ type: "text", text }, ...attachments.map(blockOf)], ...(isError && { isError }) };
}

function blockOf({ type, path, mimeType, data }: Attachment): ContentBlock {
  if (type !== "resource") return { type, mimeType, data };
  return { type, resource: { uri: `mcpsh:${path}`, mimeType, blob: data } };
}
