import type { Budget } from "../../bash/runtime/budget.js";
import type { SourceCallOptions } from "../protocol/source.js";
import { type CallContext, notify } from "./call-context.js";
import type { CallEntry } from "./call-record.js";

/** What a source is told about a call. It is a class because a getter in an object literal is slow to make. */
export class GatedCallOptions implements SourceCallOptions {
  readonly stop: Budget;
  readonly subject: SourceCallOptions["subject"];
  readonly session: SourceCallOptions["session"];
  readonly caller: SourceCallOptions["caller"];
  readonly files: SourceCallOptions["files"];
  readonly remainingMs: SourceCallOptions["remainingMs"];
  readonly onNotice: SourceCallOptions["onNotice"];
  readonly onProgress: SourceCallOptions["onProgress"];
  readonly onQuestion: SourceCallOptions["onQuestion"];

  constructor(context: CallContext, entry: CallEntry, files: SourceCallOptions["files"], budget: Budget) {
    const { prompts, scope, observer } = context;
    const { tool } = entry;
    const { onProgress, onQuestion } = prompts.callbacks;
    this.stop = budget;
    this.subject = scope.caller?.subject;
    this.session = scope.grants;
    this.caller = scope.caller;
    this.files = files;
    this.remainingMs = () => budget.remainingMs;
    this.onNotice = (message) => notify(context, message);
    this.onProgress = observer.progressed
      ? (progress) => observer.progressed?.(entry, progress)
      : onProgress && ((progress) => onProgress(progress, { tool }));
    this.onQuestion =
      onQuestion &&
      ((question) =>
        prompts.ask((signal) => onQuestion(question, { tool, signal }), budget).catch(() => ({ action: "cancel" })));
  }

  get signal(): AbortSignal {
    return this.stop.signal;
  }
}
