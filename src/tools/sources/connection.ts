import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Transport } from "@modelcontextprotocol/client";
import * as z from "zod/mini";
import { atMost, longestWaitMs } from "../../bash/runtime/waiting.js";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { methodNotFound, RefusalError } from "../protocol/errors.js";
import { withMarkedIntegers } from "../protocol/exact-numbers.js";
import { type SourceCallOptions, SourceError, type ToolDefinition } from "../protocol/source.js";
import { cancelled, isCancelled, untilAborted } from "./cancellation.js";
import { ExpiredError, explain } from "./failures.js";
import { callerHeader, clientCapabilities, type Link, type LinkContext } from "./link.js";
import { type ListSubject, subjectOf, subscribe } from "./list-changes.js";
import { OpenCalls } from "./open-calls.js";
import { openLink } from "./open-link.js";
import { paramHeaders } from "./param-headers.js";
import { ask, supplyInput } from "./questions.js";
import { withinRateLimit } from "./rate-limit.js";
import { withoutResultType } from "./repair-message.js";
import type { RootsExchange } from "./roots-exchange.js";
import { defaultStartupMs, type ServerConfig } from "./server-config.js";
import { asksForTask, declaringTasks, TaskCall } from "./tasks.js";

/** The SDK's own schemas refuse a whole list for one bad tool, and a result after its tool has run. */
const anyAnswer = z.custom<JsonObject>();
const maxRounds = 10;
const pauseMs = 250;
const closingWaitMs = 1000;
/** How long to wait out a rate limit, for a caller who has no deadline. */
const longestRateLimitMs = 30_000;
const ignore = (): void => {};

export interface ConnectionEvents extends Omit<LinkContext, "signal" | "onClose"> {
  onListChanged(subject: ListSubject): void;
  /** The connection has ended, and not by `close`. */
  onLost(cause: string): void;
}

/** One run of a server's process, or one session with a remote server, until it is closed or lost. */
export class Connection {
  /** Aborts when the connection closes, with the reason. */
  readonly signal: AbortSignal;
  /** Called for every notification from the server. */
  readonly watchers = new Set<(method: string, params: JsonObject) => void>();
  modern = false;

  private readonly server: ServerConfig;
  private readonly events: ConnectionEvents;
  private readonly controller = new AbortController();
  private readonly releases: (() => unknown)[] = [];
  private readonly lastRequests = new Set<Promise<unknown>>();
  /** The call options for the listings that we request ourselves. */
  private readonly lister: SourceCallOptions;
  private readonly openCalls = new OpenCalls();
  private link!: Link;
  /** What we add to the `_meta` of each request. */
  private envelope: JsonObject | undefined;
  private inFlight = 0;
  private expired = false;
  private closing: Promise<void> | undefined;

  constructor(server: ServerConfig, events: ConnectionEvents) {
    this.server = server;
    this.events = events;
    this.signal = this.controller.signal;
    this.lister = { signal: this.signal };
    // One listener for each task that is being followed.
    setMaxListeners(0, this.signal);
  }

  get client(): Client {
    return this.link.client;
  }

  get capabilities(): JsonObject {
    return this.client.getServerCapabilities() ?? {};
  }

  get roots(): RootsExchange | undefined {
    return this.events.roots;
  }

  /** The client belongs to whoever gave it to us, and so do its handlers. */
  get isBorrowed(): boolean {
    return "client" in this.server;
  }

  get isBusy(): boolean {
    return this.inFlight > 0;
  }

  get isUsable(): boolean {
    return !this.closing && !this.expired;
  }

  async open(): Promise<void> {
    const context = { ...this.events, signal: this.signal, onClose: (release: () => unknown) => this.onClose(release) };
    this.link = await untilAborted(openLink(this.server, context), this.signal, { sent: false });
    const { client } = this;
    // A client of the SDK's version 1 lacks this method.
    this.modern = client.getProtocolEra?.() === "modern";
    if (!this.isBorrowed) {
      // The fallback handler, since the SDK validates requests for a named one, and refuses slightly malformed
      // questions.
      client.fallbackRequestHandler = async ({ method, params }) => {
        if (method !== "elicitation/create") throw new RefusalError("Method not found", methodNotFound);
        return { ...(await ask(params, this.openCalls.toAsk())) };
      };
      if (this.modern) this.envelope = { ...this.link.envelope, ...declaringTasks(clientCapabilities(this.roots)) };
      client.onclose = () => void this.reportLoss();
    }
    this.watchTransport();
    if (this.modern) await subscribe(client, this.events.onListChanged, this.signal);
    else if (this.roots) this.onClose(this.roots.follow(client));
  }

  /** One page of a list. It is empty if the server does not know the method. */
  async getPage(method: string, params: JsonObject): Promise<JsonObject> {
    try {
      return await this.request(method, params, this.lister);
    } catch (error) {
      if (error instanceof RefusalError && error.code === methodNotFound) return {};
      throw error;
    }
  }

  /** Gets the final answer to a request, or throws a `SourceError`. Nothing that may have run is sent again. */
  async request(
    method: string,
    params: JsonObject,
    caller: SourceCallOptions,
    tool?: ToolDefinition,
  ): Promise<JsonObject> {
    if (isCancelled(caller)) throw cancelled(false);
    const leave = caller === this.lister ? undefined : this.openCalls.enter(caller);
    let mayStillRun = false;
    this.inFlight++;
    try {
      if (tool && asksForTask(this, tool)) return await new TaskCall(this, caller).start(params, this.timeoutMs);
      if (this.modern) return await this.sendWithAnswers(method, params, caller, tool);
      return await this.send(method, params, caller, tool);
    } catch (error) {
      const failure =
        isCancelled(caller) && !(error instanceof SourceError) ? cancelled(true) : await this.explain(error);
      mayStillRun = failure.sent && !(failure instanceof RefusalError);
      throw failure;
    } finally {
      leave?.(mayStillRun);
      this.inFlight--;
      // An expired session closes only when idle. Each other request must get its own refusal, to know that it did not
      // run.
      if (this.expired && this.inFlight === 0) void this.close();
    }
  }

  /** Sends one request and gives its raw answer, which may be a task or a question. */
  send(method: string, params: JsonObject, caller: SourceCallOptions, tool?: ToolDefinition): Promise<JsonObject> {
    const { server } = this;
    const meta = this.envelope ? { ...caller.meta, ...this.envelope } : caller.meta;
    if (tool && this.link.calls) return this.link.calls.call(withMarkedIntegers(params), meta, caller, this.timeoutMs);
    const { signal, onProgress = ignore } = caller;
    // Our own listing has no run's deadline to end the wait.
    const isListing = caller === this.lister;
    const timeout = isListing ? (server.startupTimeoutMs ?? defaultStartupMs) : this.timeoutMs;
    const options = {
      signal,
      timeout,
      // With a handler the SDK sends a progress token, and some servers keep a long call alive only if they get one.
      onprogress: isListing || meta?.progressToken || method.startsWith("tasks/") ? undefined : onProgress,
      allowInputRequired: true,
      headers: this.headersFor(params, caller, tool),
    };
    const request = { method, params: withMarkedIntegers(meta ? { ...params, _meta: meta } : params) };
    const attempt = (): Promise<JsonObject> => this.client.request(request, anyAnswer, options);
    if (!("url" in server)) return attempt();
    const began = performance.now();
    const left = (limit: number): number => limit - (performance.now() - began);
    const remainingMs = (): number => Math.min(left(timeout), caller.remainingMs?.() ?? left(longestRateLimitMs));
    return withinRateLimit(attempt, remainingMs, signal);
  }

  /**
   * In the newer protocol, a server answers a request with its questions, and we repeat the request with the answers.
   */
  private async sendWithAnswers(
    method: string,
    params: JsonObject,
    caller: SourceCallOptions,
    tool?: ToolDefinition,
  ): Promise<JsonObject> {
    const began = performance.now();
    let answer = await this.send(method, params, caller, tool);
    for (let round = 1; answer.resultType === "input_required"; round++) {
      if (round > maxRounds) throw new SourceError(`the server asked over ${maxRounds} times`, { sent: true });
      const { signal } = caller;
      const input = await untilAborted(supplyInput(answer, caller, this.roots), signal, { sent: true });
      if (!input.inputResponses) await sleep(pauseMs, undefined, { signal });
      if (signal.aborted) throw cancelled(true);
      answer = await this.send(method, { ...params, ...input }, caller, tool);
    }
    if (answer.resultType !== "task") return withoutResultType(answer);
    return new TaskCall(this, caller).finish(answer, Math.max(1, this.timeoutMs - (performance.now() - began)));
  }

  /** Makes `close` wait a moment for this request's answer. */
  finishFirst(request: Promise<unknown>): void {
    const settled: Promise<unknown> = request.catch(ignore).then(() => this.lastRequests.delete(settled));
    this.lastRequests.add(settled);
  }

  close(reason?: SourceError): Promise<void> {
    this.closing ??= Promise.resolve().then(async () => {
      if (this.lastRequests.size > 0) await atMost(closingWaitMs, Promise.all(this.lastRequests));
      for (const release of this.releases.toReversed()) await this.release(release);
    });
    this.controller.abort(reason);
    return this.closing;
  }

  async explain(error: unknown): Promise<SourceError> {
    const failure = error instanceof SourceError ? error : ((await this.link.diagnose?.(error)) ?? explain(error));
    if (failure instanceof ExpiredError && !this.expired) {
      this.expired = true;
      this.events.onLost(failure.message);
    }
    return failure;
  }

  private get timeoutMs(): number {
    return this.server.timeoutMs ?? longestWaitMs;
  }

  private headersFor(
    params: JsonObject,
    { subject }: SourceCallOptions,
    tool?: ToolDefinition,
  ): Record<string, string> {
    const headers = this.modern && tool ? paramHeaders(tool.inputSchema, params.arguments as JsonObject) : {};
    const isShared = subject !== undefined && "url" in this.server && this.server.shared;
    if (isShared) headers[callerHeader] = Buffer.from(subject).toString("base64");
    return headers;
  }

  private onClose(release: () => unknown): void {
    if (this.closing) void this.release(release);
    else this.releases.push(release);
  }

  private async release(release: () => unknown): Promise<void> {
    try {
      await release();
    } catch {
      // The other end is gone already, which is all that we wanted.
    }
  }

  private async reportLoss(): Promise<void> {
    if (this.closing) return;
    void this.close();
    this.events.onLost((await this.link.diagnose?.(undefined))?.message ?? "the connection was lost");
  }

  /** Listens on the transport, because a handler on a borrowed client would replace its owner's. */
  private watchTransport(): void {
    const { transport } = this.client;
    if (!transport) throw new SourceError("its client is not connected", { sent: false, fix: "Connect it first." });
    const deliver = transport.onmessage;
    const watch: Transport["onmessage"] = (message, extra) => {
      // The SDK would refuse an answer without `resultType`, although the tool has run.
      if (this.modern && "result" in message && isObject(message.result)) {
        if (typeof message.result.resultType !== "string") message.result.resultType = "complete";
      }
      deliver?.(message, extra);
      if (!("method" in message)) return;
      const subject = subjectOf(message.method);
      if (subject) this.events.onListChanged(subject);
      for (const watcher of this.watchers) watcher(message.method, message.params ?? {});
    };
    transport.onmessage = watch;
    this.onClose(() => {
      if (transport.onmessage === watch) transport.onmessage = deliver;
    });
  }
}
