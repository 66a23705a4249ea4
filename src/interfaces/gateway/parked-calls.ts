import { type InputRequest, inputRequired, type ServerContext } from "@modelcontextprotocol/server";
import { isObject } from "../../bash/text/json.js";
import type { Answer, Question, ToolResult } from "../../tools/protocol/source.js";
import { askingThrough, type ClientRequest, capabilitiesIn, clientRequestOf, progressTo } from "./client-link.js";
import type { CallReply, StartCall } from "./service.js";

/** The SDK's client gives up on a call after this many, and would leave the run parked. */
const maxQuestions = 10;
/** How long the result of a run that ended while parked waits for its client to come back. */
const keepResultMs = 10 * 60_000;
/** A call that arrives within this time of a question was sent in parallel, so the question is not abandoned. */
const sameBatchMs = 1000;
const answerKey = "answer";

interface OpenQuestion {
  question: Question;
  answer(answer: Answer): void;
}

/** A client's answer to a question, and the token that came with the question. */
export interface Resumption {
  token: string;
  subject: string | undefined;
  answer: unknown;
}

interface Parked {
  call: LiveCall;
  asked: OpenQuestion;
  since: number;
}

/** Whose call it is. `session` is the id of its session, if it has one. */
export interface CallOwner {
  subject?: string | undefined;
  session?: string | undefined;
  /** Rounds that the request took before the call began. */
  roundsUsed?: number;
}

export const lostCall =
  "This answer is for a call that is over or was lost. Nothing was run again: check what it did before repeating it.";

export function resumptionIn({ mcpReq }: ServerContext, subject?: string): Resumption | undefined {
  const token = mcpReq.requestState<string>();
  return token === undefined ? undefined : { token, subject, answer: mcpReq.inputResponses?.[answerKey] };
}

/**
 * In protocol 2026-07-28, a server asks a question by ending the request, and the client repeats the request with the
 * answer. In between, the script is parked: it stays alive under a random token, so that nothing runs twice.
 */
export class ParkedCalls {
  private readonly parked = new Map<string, Parked>();

  start(context: ServerContext, start: StartCall, owner: CallOwner = {}): Promise<CallReply> {
    const request = clientRequestOf(context);
    return this.follow(new LiveCall(request, capabilitiesIn(context), start, owner), request);
  }

  /** Gives nothing if this caller has no such call here. */
  resume({ token, subject, answer }: Resumption, request: ClientRequest): Promise<CallReply> | undefined {
    const parked = this.parked.get(token);
    if (!parked || parked.call.owner.subject !== subject) return undefined;
    this.parked.delete(token);
    parked.asked.answer(isAnswer(answer) ? answer : { action: "cancel" });
    return this.follow(parked.call, request);
  }

  /**
   * Cancels the calls whose question was never answered. A new script is the only sign that the client has moved on.
   */
  cancelAbandoned(session?: string): void {
    for (const { call, since } of this.parked.values()) {
      if (call.owner.session === session && performance.now() - since > sameBatchMs) call.cancel();
    }
  }

  private async follow(call: LiveCall, request: ClientRequest): Promise<CallReply> {
    const step = await call.follow(request);
    if ("result" in step) return step.result;
    const token = crypto.randomUUID();
    const forget = (): unknown => setTimeout(() => this.parked.delete(token), keepResultMs).unref();
    this.parked.set(token, { call, asked: step.asked, since: performance.now() });
    call.result.then(forget, forget);
    const question = { method: "elicitation/create", params: step.asked.question } as InputRequest;
    return inputRequired({ inputRequests: { [answerKey]: question }, requestState: token });
  }
}

function isAnswer(value: unknown): value is Answer {
  return isObject(value) && ["accept", "decline", "cancel"].includes(String(value.action));
}

/** One call, over all the requests that it takes. */
class LiveCall {
  readonly result: Promise<ToolResult>;
  readonly owner: CallOwner;
  private readonly cancellation = new AbortController();
  private request: ClientRequest | undefined;
  private unsent: OpenQuestion | undefined;
  private wake: (() => void) | undefined;
  private questions: number;

  constructor(request: ClientRequest, capabilities: unknown, start: StartCall, owner: CallOwner) {
    this.owner = owner;
    this.questions = owner.roundsUsed ?? 0;
    this.request = request;
    this.result = start({
      signal: this.cancellation.signal,
      onProgress: progressTo(() => this.request),
      ...askingThrough((question, signal) => this.ask(question, signal), capabilities),
    });
  }

  readonly cancel = (): void => this.cancellation.abort();

  /** Waits, on behalf of one request, for the result or the next question. */
  async follow(request: ClientRequest): Promise<{ result: ToolResult } | { asked: OpenQuestion }> {
    const { signal } = request;
    const { cancel } = this;
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    this.request = request;
    const questioned = new Promise<{ asked: OpenQuestion }>((resolve) => {
      this.wake = () => this.unsent && resolve({ asked: this.unsent });
      this.wake();
    });
    try {
      return await Promise.race([this.result.then((result) => ({ result })), questioned]);
    } finally {
      signal.removeEventListener("abort", cancel);
      this.request = this.wake = this.unsent = undefined;
    }
  }

  private ask(question: Question, withdrawn: AbortSignal): Promise<Answer> {
    if (++this.questions > maxQuestions) {
      throw new Error(`one call can ask the user ${maxQuestions} times, so do the rest in another call`);
    }
    return new Promise((answer) => {
      this.unsent = { question, answer };
      withdrawn.addEventListener("abort", () => {
        if (this.unsent?.question === question) this.unsent = undefined;
      });
      this.wake?.();
    });
  }
}
