import { messageOf } from "../../bash/runtime/errors.js";
import { RefusalError, RelayedError } from "../protocol/errors.js";
import { SourceError } from "../protocol/source.js";
import type { Secrets } from "./secrets.js";

/** Errors are told apart by their fields, since a borrowed client throws those of its own SDK. */
interface ErrorFields {
  name?: string;
  message?: string;
  code?: unknown;
  data?: { status?: number; text?: unknown; lost?: unknown };
  cause?: unknown;
}

/** The server no longer knows our session, so it did not run the request. */
export class ExpiredError extends SourceError {
  constructor() {
    super("the session expired", { sent: false });
  }
}

/** Marks the error that we give a request ourselves, when its stream has ended without an answer. */
export const lostAnswer = { lost: Symbol("lost") };

const unreachable = new Map([
  ["ECONNREFUSED", "the connection was refused"],
  ["ENOTFOUND", "its host name is unknown"],
  ["EAI_AGAIN", "its host name could not be looked up"],
  ["EHOSTUNREACH", "its host is unreachable"],
  ["ENETUNREACH", "the network is unreachable"],
  ["UND_ERR_CONNECT_TIMEOUT", "the connection timed out"],
]);

function causesOf(error: unknown): ErrorFields[] {
  return error instanceof Error ? [error as ErrorFields, ...causesOf(error.cause)] : [];
}

export function httpStatusOf(error: unknown): number | undefined {
  const { name = "", code, data } = causesOf(error)[0] ?? {};
  if (typeof code === "string") return data?.status;
  return typeof code === "number" && code >= 300 && !/Mcp|Protocol/.test(name) ? code : undefined;
}

export function answerLost(): SourceError {
  return new SourceError("the connection was lost before the answer came", { sent: true });
}

export function timedOut(): SourceError {
  return new SourceError("the server did not answer in time", { sent: true, fix: 'Raise its "timeoutMs".' });
}

export function notMcp(): SourceError {
  return new SourceError("its answer is not MCP", { sent: true, fix: 'Check that "url" is its MCP endpoint.' });
}

function isTimeout(error: unknown): boolean {
  return causesOf(error).some(({ code }) => code === "REQUEST_TIMEOUT");
}

/** The body is left out: servers echo requests in it, credentials and all. */
function httpFailure(status: number): SourceError {
  const failure = (meaning: string, fix: string): SourceError =>
    new SourceError(`${meaning} (HTTP ${status})`, { sent: status >= 500 || status < 304, fix });
  if (status === 401 || status === 403) return failure("not authorized", "Check its credentials in the config.");
  if (status === 429) return failure("too many requests", "Wait, then try again.");
  if (status >= 500) return failure("the server failed", "Try again later.");
  if (status < 400)
    return failure("the server redirects elsewhere", 'If you trust the new address, make it the "url".');
  return failure("the server refused the request", 'Check that "url" is its MCP endpoint.');
}

/** Says in few words why a request failed, and whether it may have run. */
export function explain(error: unknown): SourceError {
  const causes = causesOf(error);
  const known = causes.find((cause) => cause instanceof SourceError);
  if (known) return known as SourceError;
  const status = httpStatusOf(error);
  if (status) return httpFailure(status);
  const { code, data, message = messageOf(error) } = causes[0] ?? {};
  if (data?.lost === lostAnswer.lost || /^(MCP error -32000: )?Connection closed$/.test(message)) {
    return answerLost();
  }
  if (isTimeout(error) || /^MCP error -32001: Request timed out$/.test(message)) return timedOut();
  if (typeof code === "number" && !(error instanceof DOMException)) return new RefusalError(message, code, data);
  if (message === "Not connected") return new SourceError("its client is not connected", { sent: false });
  const root = causes.at(-1);
  const reason = unreachable.get(String(root?.code)) ?? [...unreachable].find(([name]) => message.includes(name))?.[1];
  if (reason) return new SourceError(reason, { sent: false, fix: 'Start the server, or correct its "url".' });
  if (/CERT/.test(String(root?.code))) {
    const fix = "If you trust its issuer, name that certificate in NODE_EXTRA_CA_CERTS.";
    return new SourceError(`its certificate was refused (${root?.code})`, { sent: false, fix });
  }
  if (causes.some(({ code }) => code === "CLIENT_HTTP_UNEXPECTED_CONTENT")) return notMcp();
  // The message would be a validator's list of complaints.
  if (causes.some(({ code, name }) => code === "INVALID_RESULT" || /ZodError$/.test(`${name}`))) {
    return new SourceError("its answer breaks the protocol", { sent: true, fix: "Update the server." });
  }
  return new RelayedError(root?.message ?? message, { sent: true });
}

/** The failure as a model may read it: short, and without secrets. */
export function publicError(error: unknown, secrets: Secrets): SourceError {
  const failure = explain(error);
  const { message, sent, fix } = failure;
  const safe = failure instanceof RelayedError ? secrets.hideAll(message) : secrets.hideCredentials(message);
  return new SourceError(safe.replace(/\s+/g, " ").slice(0, 300), { sent, fix });
}
