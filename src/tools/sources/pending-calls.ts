import { longestWaitMs } from "../../bash/runtime/waiting.js";
import type { JsonObject } from "../../bash/text/json.js";
import { RefusalError } from "../protocol/errors.js";
import type { Progress, SourceCallOptions, SourceError } from "../protocol/source.js";
import { cancelled, onCancel } from "./cancellation.js";
import { timedOut } from "./failures.js";

/** The SDK counts its own requests from 0. Some servers read an id as a 32-bit integer. */
const idsAbove = 2 ** 29;

interface PendingRequest {
  onProgress: SourceCallOptions["onProgress"];
  settle(outcome: JsonObject | SourceError): void;
}

/** Matches tool calls over stdio with their answers. Going through the SDK would add a quarter to a quick call. */
export class PendingCalls {
  private readonly write: (message: JsonObject) => void;
  private readonly pending = new Map<number, PendingRequest>();
  private lastId = idsAbove;

  constructor(write: (message: JsonObject) => void) {
    this.write = write;
  }

  call(
    params: JsonObject,
    meta: object | undefined,
    caller: SourceCallOptions,
    timeoutMs: number,
  ): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.write({
        jsonrpc: "2.0",
        id,
        method: "tools/call",
        params: { ...params, _meta: { ...meta, progressToken: id } },
      });
      const settle = (outcome: JsonObject | SourceError): void => {
        this.pending.delete(id);
        clearTimeout(timer);
        stopListening();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      const giveUp = (error: SourceError): void => {
        settle(error);
        try {
          const params = { requestId: id, reason: error.message, _meta: meta };
          this.write({ jsonrpc: "2.0", method: "notifications/cancelled", params });
        } catch {
          // The server has exited, and the call with it.
        }
      };
      const timer = timeoutMs < longestWaitMs ? setTimeout(() => giveUp(timedOut()), timeoutMs) : undefined;
      const stopListening = onCancel(caller, () => giveUp(cancelled(true)));
      this.pending.set(id, { onProgress: caller.onProgress, settle });
    });
  }

  /** Handles a message if it is for one of these calls, even a cancelled one. Tells whether it was. */
  take({ id, method, params, result, error }: JsonObject): boolean {
    if (method === "notifications/progress") {
      const { progressToken, _meta, ...progress } = (params ?? {}) as JsonObject;
      const request = this.pending.get(Number(progressToken));
      // A listener that throws must not end the process, or the reading of the pipe.
      if (typeof progress.progress === "number") quietly(() => request?.onProgress?.(progress as unknown as Progress));
      return Number(progressToken) > idsAbove;
    }
    const request = method === undefined ? this.pending.get(Number(id)) : undefined;
    const refusal = error as RefusalError | undefined;
    request?.settle(refusal ? new RefusalError(refusal.message, refusal.code, refusal.data) : (result as JsonObject));
    return method === undefined && Number(id) > idsAbove;
  }

  failAll(reason: SourceError): void {
    for (const request of this.pending.values()) request.settle(reason);
  }
}

async function quietly(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch {
    // Losing a progress report does no harm.
  }
}
