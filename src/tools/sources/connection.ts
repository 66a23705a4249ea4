import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Transport } from "@modelcontextprotocol/client";
import * as z from "zod/mini";
import { longestWaitMs } from "../../bash/runtime/waiting.js";
import type { JsonObject } from "../../bash/text/json.js";
import { methodNotFound, RefusalError } from "../protocol/errors.js";
import { type Question, type SourceCallOptions, SourceError } from "../protocol/source.js";
import { Callers } from "./callers.js";
import { cancelled, untilAborted } from "./cancellation.js";
import { ExpiredError, explain } from "./failures.js";
import type { Link, LinkContext } from "./link.js";
import { hearListChanges, type ListSubject, subscribe } from "./list-changes.js";
import { paramHeaders } from "./param-headers.js";
import { ask, supplyInput } from "./questions.js";
import type { RootsExchange } from "./roots-exchange.js";
import { defaultStartupMs, type ServerConfig } from "./server-config.js";

/** The SDK's own schemas refuse a whole list for one bad tool, and a result after its tool has run. */
const anyAnswer = z.custom<JsonObject>();
const mostRounds = 10;
const pauseMs = 250;

export interface ConnectionEvents extends Omit<LinkContext, "signal" | "onClose"> {
  onListChanged(subject: ListSubject): void;
  /** The connection has ended, and not by `close`. */
  onLost(cause: string): void;
}

async function openLink(server: ServerConfig, context: LinkContext): Promise<Link> {
  if ("client" in server) return { client: server.client as Client, borrowed: true };
  if ("command" in server) return (await import("./stdio-link.js")).openStdio(server, context);
  if ("url" in server) return (await import("./http-link.js")).openHttp(server, context);
  if ("unusable" in server) throw new SourceError(server.unusable, { sent: false });
  const { shakeHands } = await import("./handshake.js");
  return { client: await shakeHands(async () => (await server.transport()) as Transport, context.legacy, context) };
}

/** One life of a server or session: from its start until it is closed or lost. */
export class Connection {
  /** Aborts when the connection closes, with the reason. */
  readonly signal: AbortSignal;
  modern = false;

  private readonly server: ServerConfig;
  private readonly events: ConnectionEvents;
  private readonly controller = new AbortController();
  private readonly releases: (() => unknown)[] = [];
  private readonly callers = new Callers();
  private link!: Link;
  private inFlight = 0;
  private expired = false;
  private closing: Promise<void> | undefined;

  constructor(server: ServerConfig, events: ConnectionEvents) {
    this.server = server;
    this.events = events;
    this.signal = this.controller.signal;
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

  async open(): Promise<void> {
    const context = { ...this.events, signal: this.signal, onClose: (release: () => unknown) => this.onClose(release) };
    this.link = await untilAborted(openLink(this.server, context), this.signal, { sent: false });
    const { client, borrowed } = this.link;
    // A v1 client has no eras.
    this.modern = client.getProtocolEra?.() === "modern";
    if (!borrowed) {
      client.setRequestHandler("elicitation/create", async ({ params }) => ({
        ...(await ask(params as Question, this.callers.toAsk())),
      }));
      client.onclose = () => void this.reportLoss();
    }
    const { onListChanged } = this.events;
    this.onClose(hearListChanges(client, onListChanged));
    if (this.modern) await subscribe(client, onListChanged, this.signal);
    else if (this.roots) this.onClose(this.roots.follow(client));
  }

  /** One page of a list. It is empty if the server does not know the method. */
  async getPage(method: string, params: JsonObject): Promise<JsonObject> {
    try {
      return await this.request(method, params, { signal: this.signal });
    } catch (error) {
      if (error instanceof RefusalError && error.code === methodNotFound) return {};
      throw error;
    }
  }

  /** Sends the request once. It goes again only as the protocol's way to continue with the answers to questions. */
  async request(
    method: string,
    params: JsonObject,
    caller: SourceCallOptions,
    inputSchema?: JsonObject,
  ): Promise<JsonObject> {
    const { signal, meta, onProgress } = caller;
    if (signal.aborted) throw cancelled(false);
    // Our own listing has no caller to ask, and no run's deadline to end the wait.
    const isListing = signal === this.signal;
    const { startupTimeoutMs = defaultStartupMs, timeoutMs = longestWaitMs } = this.server;
    const options = {
      signal,
      timeout: isListing ? startupTimeoutMs : timeoutMs,
      onprogress: onProgress,
      allowInputRequired: true,
      headers: this.modern && inputSchema ? paramHeaders(inputSchema, params.arguments as JsonObject) : undefined,
    };
    const first = meta ? { ...params, _meta: meta } : params;
    const leave = isListing ? undefined : this.callers.enter(caller);
    let mayStillRun = false;
    this.inFlight++;
    try {
      let answer = await this.client.request({ method, params: first }, anyAnswer, options);
      for (let round = 1; this.modern && answer.resultType === "input_required"; round++) {
        if (round > mostRounds) throw new SourceError(`the server asked over ${mostRounds} times`, { sent: true });
        const input = await untilAborted(supplyInput(answer, caller, this.roots), signal, { sent: true });
        if (!input.inputResponses) await sleep(pauseMs, undefined, { signal });
        answer = await this.client.request({ method, params: { ...first, ...input } }, anyAnswer, options);
      }
      return answer;
    } catch (error) {
      const failure = signal.aborted ? cancelled(true) : await this.explain(error);
      mayStillRun = failure.sent && !(failure instanceof RefusalError);
      throw failure;
    } finally {
      leave?.(mayStillRun);
      this.inFlight--;
      // Not sooner: each of the other requests must get its own refusal, to know that it did not run.
      if (this.expired && this.inFlight === 0) void this.close();
    }
  }

  close(reason?: SourceError): Promise<void> {
    this.closing ??= Promise.resolve().then(async () => {
      for (const release of this.releases.toReversed()) await this.release(release);
    });
    this.controller.abort(reason);
    return this.closing;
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

  private async explain(error: unknown): Promise<SourceError> {
    const failure = error instanceof SourceError ? error : ((await this.link.diagnose?.(error)) ?? explain(error));
    if (failure instanceof ExpiredError && !this.expired) {
      this.expired = true;
      this.events.onLost(failure.message);
    }
    return failure;
  }

  private async reportLoss(): Promise<void> {
    if (this.closing) return;
    void this.close();
    this.events.onLost((await this.link.diagnose?.(undefined))?.message ?? "the connection was lost");
  }
}
