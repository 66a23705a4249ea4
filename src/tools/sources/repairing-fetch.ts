import { createParser, type EventSourceMessage, type EventSourceParser } from "eventsource-parser";
import { httpFetch } from "../protocol/http.js";
import { parseMessage } from "./messages.js";

function repairEvent({ id, event, data }: EventSourceMessage): string {
  const message = parseMessage(data);
  const text = message ? JSON.stringify(message) : data.replaceAll("\n", "\ndata: ");
  return `${id ? `id: ${id}\n` : ""}${event ? `event: ${event}\n` : ""}data: ${text}\n\n`;
}

function repairEvents(): TransformStream<string, Uint8Array> {
  let parser: EventSourceParser;
  return new TransformStream({
    start(output) {
      parser = createParser({
        onEvent: (event) => output.enqueue(Buffer.from(repairEvent(event))),
        onRetry: (milliseconds) => output.enqueue(Buffer.from(`retry: ${milliseconds}\n\n`)),
      });
    },
    transform: (chunk) => parser.feed(chunk),
  });
}

/** A `fetch` for the SDK's HTTP transports, which have no other place to see a message before they parse it. */
export async function repairingFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await httpFetch(url, init);
  if (!response.ok || !response.body) return response;
  if (/^text\/event-stream/i.test(response.headers.get("content-type") ?? "")) {
    return new Response(response.body.pipeThrough(new TextDecoderStream()).pipeThrough(repairEvents()), response);
  }
  return Object.assign(response, {
    async json(): Promise<unknown> {
      const text = await response.text();
      return parseMessage(text) ?? JSON.parse(text);
    },
  });
}
