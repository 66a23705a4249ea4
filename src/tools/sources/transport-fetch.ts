import type { FetchLike } from "@modelcontextprotocol/client";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { unmarked } from "../protocol/exact-numbers.js";
import { httpFetch } from "../protocol/http.js";
import { Cookies } from "./cookies.js";
import { notMcp } from "./failures.js";
import { callerHeader } from "./link.js";
import { MessageMeter } from "./message-meter.js";
import { longMessage, parseMessage } from "./messages.js";
import { rateLimitOf } from "./rate-limit.js";

export interface FetchSettings {
  /** Takes a message that is too long for the SDK to parse a second time. */
  deliver(message: JsonObject): void;
  /** For a shared SSE connection, where a POST's caller is unknown, so its cookies could reach another caller. */
  ignoresCookiesOfPosts?: boolean;
}

async function repairEvent({ id, event, data }: EventSourceMessage, { deliver }: FetchSettings): Promise<string> {
  let message = await parseMessage(data);
  if (message?.result && data.length > longMessage) {
    deliver(message);
    // The transport must still see that the stream has answered. The client has forgotten the id by then.
    message = { ...message, result: {} };
  }
  const text = message ? JSON.stringify(message) : data.replaceAll("\n", "\ndata: ");
  return `${id ? `id: ${id}\n` : ""}${event ? `event: ${event}\n` : ""}data: ${text}\n\n`;
}

function repairEvents(settings: FetchSettings): TransformStream<string, Uint8Array> {
  const parts: (string | Promise<string>)[] = [];
  const meter = new MessageMeter();
  const parser = createParser({
    onEvent: (event) => parts.push(repairEvent(event, settings)),
    onRetry: (milliseconds) => parts.push(`retry: ${milliseconds}\n\n`),
  });
  return new TransformStream({
    async transform(chunk, output) {
      parser.feed(chunk);
      if (parts.length === 0) return meter.add(chunk.length);
      for (const part of parts.splice(0)) output.enqueue(Buffer.from(await part));
      meter.end();
    },
  });
}

async function readText({ body }: Response): Promise<string> {
  const meter = new MessageMeter();
  const decoder = new TextDecoder();
  let text = "";
  try {
    for await (const chunk of body ?? []) {
      text += decoder.decode(chunk, { stream: true });
      await meter.add(chunk.length);
    }
    return text + decoder.decode();
  } finally {
    meter.end();
  }
}

function repairResponse(response: Response, settings: FetchSettings): Response {
  if (!response.ok || !response.body) return response;
  if (/^text\/event-stream/i.test(response.headers.get("content-type") ?? "")) {
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(repairEvents(settings));
    return new Response(events, response);
  }
  return Object.assign(response, {
    async json(): Promise<unknown> {
      const text = await readText(response);
      // Before 2025-06-18, an answer could come as a batch.
      const message = text.trimStart().startsWith("[") ? JSON.parse(text) : await parseMessage(text);
      if (!isObject(message) && !Array.isArray(message)) throw notMcp();
      return message;
    },
  });
}

const requestsPerSignal = 1000;
const signalUses = new WeakMap<AbortSignal, { count: number; current: AbortSignal }>();

/**
 * `fetch` leaves its listener on a signal until garbage collection, and Node prints a warning for each past 1,500.
 * So a connection's signal is replaced by a copy now and then. A copy for each request would leak on Node 20.
 */
function uncrowded(signal: AbortSignal): AbortSignal {
  const uses = signalUses.get(signal) ?? { count: 0, current: signal };
  signalUses.set(signal, uses);
  if (++uses.count % requestsPerSignal === 0) uses.current = AbortSignal.any([signal]);
  return uses.current;
}

type SignalRefs = Set<WeakRef<AbortSignal>>;

/** One of the sets in which Node links signals. It is empty on any runtime that has no such set. */
function linkedSignals(signal: AbortSignal | undefined, name: "kSourceSignals" | "kDependantSignals"): SignalRefs {
  const key = signal && Object.getOwnPropertySymbols(signal).find(({ description }) => description === name);
  return (key && (Reflect.get(signal, key) as SignalRefs | undefined)) ?? new Set();
}

/**
 * On protocol 2026-07-28, the SDK joins each request's signal to the connection's with `AbortSignal.any`. Node 20 then
 * keeps an entry for it as long as the connection lasts, and has no public way to remove one.
 */
function dropDeadLinks(joined: AbortSignal): void {
  for (const source of linkedSignals(joined, "kSourceSignals")) {
    const links = linkedSignals(source.deref(), "kDependantSignals");
    for (const link of links) if (!link.deref()) links.delete(link);
  }
}

/** The `fetch` of one connection. The SDK's HTTP transports have no other place to see a request or its answer. */
export function transportFetch(settings: FetchSettings): FetchLike {
  const cookies = new Cookies();
  let requests = 0;
  return async (url, { body, ...init } = {}) => {
    const headers = new Headers(init.headers);
    const caller = headers.get(callerHeader);
    headers.delete(callerHeader);
    cookies.addTo(headers, caller);
    if (++requests % requestsPerSignal === 0 && init.signal) dropDeadLinks(init.signal);
    const signal = init.signal && uncrowded(init.signal);
    const response = await httpFetch(url, {
      ...init,
      headers,
      signal,
      body: typeof body === "string" ? unmarked(body) : body,
    });
    const newCookies = body && settings.ignoresCookiesOfPosts ? [] : response.headers.getSetCookie();
    if (newCookies.length > 0) await cookies.keep(newCookies, caller);
    const limit = body && rateLimitOf(response);
    if (!limit) return repairResponse(response, settings);
    await response.body?.cancel();
    throw limit;
  };
}
