import { atMost } from "../../bash/runtime/waiting.js";
import { fieldsOf, isObject, type JsonObject, valueAt } from "../../bash/text/json.js";
import { RefusalError, RelayedError } from "../protocol/errors.js";
import { errorResult } from "../protocol/results.js";
import { type SourceCallOptions, SourceError, type ToolDefinition } from "../protocol/source.js";
import { cancelled, untilAborted } from "./cancellation.js";
import { timedOut } from "./failures.js";
import { supplyInput } from "./questions.js";
import { withoutResultType } from "./repair-message.js";
import type { RootsExchange } from "./roots-exchange.js";

/** The extension is declared on each request: some older servers refuse a handshake that names it. */
export function declaringTasks(capabilities: object): JsonObject {
  const extensions = { "io.modelcontextprotocol/tasks": {} };
  return { "io.modelcontextprotocol/clientCapabilities": { ...capabilities, extensions } };
}

const defaultPollMs = 1000;
/** Many tasks end quickly, so polling starts at this interval, and slows down to the server's own. */
const shortestPollMs = 50;
/** A task goes on when a request fails, so a failed poll is tried again. */
const maxFailedPolls = 5;
/** Left to itself, a server may forget a task after a minute, finished or not. */
const longestKeptMs = 24 * 60 * 60 * 1000;
const marginMs = 60_000;
const closingWaitMs = 1000;
let tokens = 0;

/** What a task needs of its connection. */
export interface TaskChannel {
  readonly modern: boolean;
  readonly capabilities: JsonObject;
  readonly roots: RootsExchange | undefined;
  readonly signal: AbortSignal;
  readonly isUsable: boolean;
  readonly watchers: Set<(method: string, params: JsonObject) => void>;
  send(method: string, params: JsonObject, caller: SourceCallOptions): Promise<JsonObject>;
  explain(error: unknown): Promise<SourceError>;
  finishFirst(request: Promise<unknown>): void;
}

/** In the older protocol, we must ask for a task. In the newer one, the server decides. */
export function asksForTask({ modern, capabilities }: TaskChannel, { execution }: ToolDefinition): boolean {
  if (modern || execution === undefined) return false;
  const support = valueAt(execution, ["taskSupport"]);
  return (
    support === "required" ||
    (support === "optional" && !!valueAt(capabilities, ["tasks", "requests", "tools", "call"]))
  );
}

/** One call that runs as a task, in the form of 2025-11-25 or that of the tasks extension. */
export class TaskCall {
  private readonly connection: TaskChannel;
  private readonly caller: SourceCallOptions;
  /** Aborts with the call, or at the source's `timeoutMs`. */
  private readonly ending = new AbortController();
  private readonly progressToken = `task-${++tokens}`;
  private readonly answered = new Set<string>();
  private taskId: string | undefined;
  private wake: (() => void) | undefined;
  private isPollDue = false;
  private lastMessage: unknown;
  private progress = 0;

  constructor(connection: TaskChannel, caller: SourceCallOptions) {
    this.connection = connection;
    this.caller = caller;
  }

  /** Makes the call as a task, and gives its result. */
  start(params: JsonObject, timeoutMs: number): Promise<JsonObject> {
    const task = { ttl: Math.ceil(Math.min(timeoutMs, longestKeptMs)) + marginMs };
    return this.run(() => this.create({ ...params, task }), timeoutMs);
  }

  /** Gives the result of the task that a call was answered with. */
  finish(answer: JsonObject, timeoutMs: number): Promise<JsonObject> {
    this.taskId = taskIn(answer)?.taskId as string | undefined;
    return this.run(async () => answer, timeoutMs);
  }

  private async run(create: () => Promise<JsonObject>, timeoutMs: number): Promise<JsonObject> {
    const { connection, caller, ending } = this;
    const cancel = (): void => ending.abort(cancelled(true));
    const timer = setTimeout(() => ending.abort(timedOut()), timeoutMs);
    if (caller.signal.aborted) cancel();
    caller.signal.addEventListener("abort", cancel);
    ending.signal.addEventListener("abort", () => this.wake?.());
    connection.watchers.add(this.onNotification);
    try {
      const answer = await create();
      return this.taskId === undefined ? answer : await this.follow(taskIn(answer) as JsonObject);
    } catch (error) {
      if (this.taskId !== undefined && !(error instanceof RefusalError)) this.cancelUpstream();
      throw ending.signal.reason ?? error;
    } finally {
      clearTimeout(timer);
      caller.signal.removeEventListener("abort", cancel);
      connection.watchers.delete(this.onNotification);
    }
  }

  private create(params: JsonObject): Promise<JsonObject> {
    const { connection, caller, ending, progressToken } = this;
    const request = new AbortController();
    const options = { ...caller, meta: { ...caller.meta, progressToken }, signal: request.signal };
    const creating = connection.send("tools/call", params, options).then((answer) => {
      this.taskId = taskIn(answer)?.taskId as string | undefined;
      if (ending.signal.aborted && this.taskId !== undefined) this.cancelUpstream();
      return answer;
    });
    // Only its id can cancel a task, so a cancelled call waits a moment longer for that.
    ending.signal.addEventListener("abort", () => atMost(closingWaitMs, creating).then(() => request.abort()));
    return untilAborted(creating, ending.signal, { sent: true });
  }

  private async follow(first: JsonObject): Promise<JsonObject> {
    const { modern } = this.connection;
    const began = performance.now();
    for (let task = first, isFirst = true; ; task = await this.ask("tasks/get"), isFirst = false) {
      this.report(task.statusMessage);
      const { status, pollInterval, pollIntervalMs = pollInterval } = task;
      const says = typeof task.statusMessage === "string" ? `: ${task.statusMessage}` : "";
      if (status === "cancelled") throw new SourceError(`the server cancelled the task${says}`, { sent: true });
      // In the older form, questions come on the request for the result.
      if (!modern && /^(completed|failed|input_required)$/.test(`${status}`)) {
        return this.fetchResult(status === "failed" && `the task failed${says}`);
      }
      if (status === "input_required") await this.answer(task.inputRequests);
      else if (status !== "working" && isObject(task.result)) return withoutResultType(task.result);
      else if (status === "failed" && !isFirst) return this.failure(task.error, `the task failed${says}`);
      else if (status === "completed" && !isFirst) return { content: [] };
      const intervalMs = typeof pollIntervalMs === "number" ? pollIntervalMs : defaultPollMs;
      await this.pause(Math.max(shortestPollMs, Math.min(intervalMs, performance.now() - began)));
    }
  }

  private failure(error: unknown, fallback: string): JsonObject {
    if (!isObject(error) || typeof error.message !== "string") return errorResult(fallback);
    throw new RefusalError(error.message, Number(error.code), error.data);
  }

  private async fetchResult(failure: string | false): Promise<JsonObject> {
    try {
      return await this.ask("tasks/result");
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      // The refusal is the tool's own, or says only that a failed task has no result.
      throw failure ? new RefusalError(`${failure}\n${error.message}`, error.code, error.data) : error;
    }
  }

  private async answer(requests: unknown): Promise<void> {
    // A server may list a request again before it has taken in the answer.
    const open = Object.entries(fieldsOf(requests)).filter(([key]) => !this.answered.has(key));
    if (open.length === 0) return;
    for (const [key] of open) this.answered.add(key);
    const asking = supplyInput({ inputRequests: Object.fromEntries(open) }, this.caller, this.connection.roots);
    const { inputResponses } = await untilAborted(asking, this.ending.signal, { sent: true });
    await this.ask("tasks/update", { inputResponses });
    this.isPollDue = true;
  }

  /** A request about the task. The task is running, so a failure must never be reported as a call that was not made. */
  private async ask(method: string, params?: JsonObject): Promise<JsonObject> {
    const { connection, caller, ending, taskId } = this;
    const options = { ...caller, meta: undefined, signal: ending.signal };
    for (let failures = 1; ; failures++) {
      try {
        return await connection.send(method, { taskId, ...params }, options);
      } catch (error) {
        const failure = await connection.explain(error);
        const isRefused = failure instanceof RefusalError;
        if (isRefused && method === "tasks/result") throw failure;
        if (isRefused || failures === maxFailedPolls || ending.signal.aborted || !connection.isUsable)
          lostTrack(failure);
        await this.pause(defaultPollMs);
      }
    }
  }

  private async pause(milliseconds: number): Promise<void> {
    if (!this.isPollDue && !this.ending.signal.aborted) {
      const { signal } = this.connection;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        timer = setTimeout(resolve, Math.min(milliseconds, 60_000));
        signal.addEventListener("abort", this.wake);
      });
      clearTimeout(timer);
      signal.removeEventListener("abort", this.wake as () => void);
    }
    this.isPollDue = false;
    this.ending.signal.throwIfAborted();
  }

  private readonly onNotification = (method: string, params: JsonObject): void => {
    if (method === "notifications/progress" && params.progressToken === this.progressToken) {
      const { progress, total, message } = params as { progress: number; total?: number; message?: string };
      this.progress = progress;
      this.caller.onProgress?.({ progress, total, message });
    } else if (method.startsWith("notifications/tasks") && params.taskId === this.taskId) {
      this.report(params.statusMessage);
      if (params.status === "working") return;
      this.isPollDue = true;
      this.wake?.();
    }
  };

  private report(message: unknown): void {
    if (typeof message !== "string" || message === this.lastMessage) return;
    this.lastMessage = message;
    this.caller.onProgress?.({ progress: this.progress, message });
  }

  private cancelUpstream(): void {
    const { connection, caller, taskId } = this;
    const options = { subject: caller.subject, signal: AbortSignal.timeout(10_000) };
    connection.finishFirst(connection.send("tasks/cancel", { taskId }, options));
  }
}

/** A server may also run the call at once, and answer with its result. */
function taskIn(answer: JsonObject): JsonObject | undefined {
  const task = answer.resultType === "task" ? answer : answer.task;
  return isObject(task) && typeof task.taskId === "string" ? task : undefined;
}

function lostTrack(error: SourceError): never {
  throw new RelayedError(`lost track of its task: ${error.message}`, { sent: true });
}
