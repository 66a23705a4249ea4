import {
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isObject } from "../../bash/text/json.js";
import { errorResult } from "../../tools/protocol/results.js";
import type { Answer, Question, ToolResult } from "../../tools/protocol/source.js";
import type { CallOptions } from "../library/types.js";
import { askingThrough, capabilitiesIn, progressTo } from "./client-link.js";

/** The SDK's client gives up on a call after this many, and would leave the run parked. */
const maxQuestions = 10;
/** How long the result of a run that ended while parked waits for its client to come back. */
const keepResultMs = 10 * 60_000;
/** A call that arrives this soon after a question was sent along with the call that asks. */
const sameBatchMs = 1000;
const answerKey = "answer";

export type StartCall = (options: CallOptions) => Promise<ToolResult>;

interface OpenQuestion {
  question: Question;
  answer(answer: Answer): void;
}

/**
 * In protocol 2026-07-28 a server asks by ending the request, and the client repeats it with the answer.
 * The run stays alive in between, under a random token, so that nothing in it happens twice.
 */
export class ParkedCalls {
  private readonly parked = new Map<string, { call: LiveCall; asked: OpenQuestion; since: number }>();

  async serve(context: ServerContext, start: StartCall): Promise<ToolResult | InputRequiredResult> {
    const token = context.mcpReq.requestState<string>();
    const call = token === undefined ? new LiveCall(context, start) : this.resume(token, context);
    if (!call) return errorResult("This answer is for a call that is over. Nothing was run again.");
    const step = await call.follow(context);
    return "result" in step ? step.result : this.park(call, step.asked);
  }

  /** For when a new script arrives: its client has moved on, and nothing else tells us that no answer will come. */
  cancelAbandoned(): void {
    for (const { call, since } of this.parked.values()) if (performance.now() - since > sameBatchMs) call.cancel();
  }

  private park(call: LiveCall, asked: OpenQuestion): InputRequiredResult {
    const token = crypto.randomUUID();
    const forget = (): unknown => setTimeout(() => this.parked.delete(token), keepResultMs).unref();
    this.parked.set(token, { call, asked, since: performance.now() });
    call.result.then(forget, forget);
    const request = { method: "elicitation/create", params: asked.question } as InputRequest;
    return inputRequired({ inputRequests: { [answerKey]: request }, requestState: token });
  }

  private resume(token: string, { mcpReq }: ServerContext): LiveCall | undefined {
    const { call, asked } = this.parked.get(token) ?? {};
    this.parked.delete(token);
    const answer = mcpReq.inputResponses?.[answerKey];
    asked?.answer(isAnswer(answer) ? answer : { action: "cancel" });
    return call;
  }
}

function isAnswer(value: unknown): value is Answer {
  return isObject(value) && ["accept", "decline", "cancel"].includes(String(value.action));
}

/** One call, over all the requests that it takes. */
class LiveCall {
  readonly result: Promise<ToolResult>;
  private readonly cancellation = new AbortController();
  private context: ServerContext | undefined;
  private unsent: OpenQuestion | undefined;
  private wake: (() => void) | undefined;
  private questions = 0;

  constructor(context: ServerContext, start: StartCall) {
    this.context = context;
    this.result = start({
      signal: this.cancellation.signal,
      onProgress: progressTo(() => this.context),
      ...askingThrough((question, signal) => this.ask(question, signal), capabilitiesIn(context)),
    });
  }

  readonly cancel = (): void => this.cancellation.abort();

  /** Waits, on behalf of one request, for the result or the next question. */
  async follow(context: ServerContext): Promise<{ result: ToolResult } | { asked: OpenQuestion }> {
    const { signal } = context.mcpReq;
    const { cancel } = this;
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    this.context = context;
    const questioned = new Promise<{ asked: OpenQuestion }>((resolve) => {
      this.wake = () => this.unsent && resolve({ asked: this.unsent });
      this.wake();
    });
    try {
      return await Promise.race([this.result.then((result) => ({ result })), questioned]);
    } finally {
      signal.removeEventListener("abort", cancel);
      this.context = this.wake = this.unsent = undefined;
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
