import { CLIENT_CAPABILITIES_META_KEY, type ServerContext } from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "../../bash/text/json.js";
import { approvalRequest } from "../../tools/policy/approval.js";
import type { Callbacks } from "../../tools/policy/control.js";
import type { Answer, Progress, Question } from "../../tools/protocol/source.js";

export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer>;

/** What a call needs from the MCP request that is waiting for it. */
export interface ClientRequest {
  readonly signal: AbortSignal;
  /** Absent if the client asked for no progress. */
  readonly progress: ((progress: Progress) => void) | undefined;
}

/** In protocol 2026-07-28 a client states its capabilities with each request. */
export function capabilitiesIn({ mcpReq }: ServerContext): unknown {
  return (mcpReq.envelope as JsonObject | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
}

/** The client's capabilities, from an `initialize` request or from the `_meta` of a 2026-07-28 request. */
export function capabilitiesOfMessage(message: object): unknown {
  const { params } = message as { params?: { capabilities?: unknown; _meta?: JsonObject } };
  return params?._meta?.[CLIENT_CAPABILITIES_META_KEY] ?? params?.capabilities;
}

export function clientRequestOf({ mcpReq: { signal, notify, _meta } }: ServerContext): ClientRequest {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { signal, progress: undefined };
  // A client that has gone needs no progress.
  const progress = (params: Progress): void =>
    void notify({ method: "notifications/progress", params: { ...params, progressToken } }).catch(() => {});
  return { signal, progress };
}

/** Callbacks that send approvals and servers' questions to the client as elicitation, in the modes that it supports. */
export function askingThrough(ask: Ask, capabilities: unknown): Callbacks {
  const modes = isObject(capabilities) ? capabilities.elicitation : undefined;
  if (!isObject(modes)) return {};
  // A client that names no mode has forms.
  const has = (mode: unknown = "form"): boolean => (mode === "url" ? "url" in modes : "form" in modes || !modes.url);
  const onApproval: Callbacks["onApproval"] = async (call, { signal, offersSession }) => {
    // A client that runs unattended accepts a form with no fields by itself, so the yes is a required field.
    const properties = {
      approve: { type: "boolean", title: "Allow this call" },
      ...(offersSession && {
        forSession: { type: "boolean", title: `Allow ${call.tool} until this session ends`, default: false },
      }),
    };
    const requestedSchema = { type: "object", properties, required: ["approve"] };
    const { action, content } = await ask({ message: approvalRequest(call), requestedSchema }, signal);
    if (action !== "accept" || content?.approve !== true) return false;
    return content.forSession === true ? "session" : true;
  };
  return {
    ...(has("form") && { onApproval }),
    // `_meta` holds the server's own tokens, which mean nothing to our client.
    onQuestion: ({ _meta, ...question }, { signal }) =>
      has(question.mode) ? ask(question, signal) : { action: "decline" },
  };
}

/**
 * Forwards progress to the current request. MCP requires the number to rise, but each tool in a script counts from
 * zero, so an offset is added.
 */
export function progressTo(current: () => ClientRequest | undefined): (progress: Progress) => void {
  let offset = 0;
  let last = Number.NEGATIVE_INFINITY;
  return ({ progress, total, message }) => {
    const send = current()?.progress;
    if (!send) return;
    if (offset + progress <= last) offset = progress > 0 ? last : last + 1 - progress;
    last = offset + progress;
    send({ progress: last, total: total === undefined ? total : offset + total, message });
  };
}
