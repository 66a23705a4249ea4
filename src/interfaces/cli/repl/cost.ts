import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { workerFile } from "../../../bash/runtime/package-files.js";
import { count } from "../../../bash/text/prose.js";
import type { RunResult } from "../../library/types.js";

/** Says what a call cost. The tokenizer loads on a thread of its own, so that typing never waits for it. */
export class CostMeter {
  private readonly worker = new Worker(workerFile("interfaces/cli/repl/tokens"));

  async describe({ text, truncated, attachments }: RunResult, elapsedMs: number): Promise<string> {
    this.worker.postMessage(text);
    const [tokens] = await once(this.worker, "message");
    return [
      elapsedMs < 999.5 ? `${elapsedMs.toFixed(elapsedMs < 10 ? 1 : 0)} ms` : `${(elapsedMs / 1000).toFixed(1)} s`,
      count(tokens, "token") + (truncated ? " with the cap" : ""),
      ...(attachments.length > 0 ? [count(attachments.length, "attachment")] : []),
    ].join(" · ");
  }
}
