import type { InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import { idOf } from "../../../bash/text/ids.js";
import { errorResult } from "../../../tools/protocol/results.js";
import type { ToolResult } from "../../../tools/protocol/source.js";
import { ParkedCalls, type StartCall } from "../parked-calls.js";
import type { SessionNews } from "./conversations.js";
import type { Relay } from "./relay.js";

type Request = ServerContext["mcpReq"];
type Reply = ToolResult | InputRequiredResult;

/** A client's answer, on its way to the replica that has the call. */
interface Resumption extends Pick<Request, "_meta" | "inputResponses"> {
  /** The topic for what follows. */
  exchange: string;
}

type Step = { alive: true } | { notification: Parameters<Request["notify"]>[0] } | { reply: Reply } | { cancel: true };

const heartbeatMs = 1000;
const silenceMs = 4000;
/** Longer than `ParkedCalls` keeps a result. */
const afterEndMs = 11 * 60_000;

/** `ParkedCalls` for many callers and replicas. A run stays where it began, and the answer to its question finds it. */
export class CrossReplicaCalls {
  private readonly relay: Relay;

  constructor(relay: Relay) {
    this.relay = relay;
  }

  /** `session` is the id of the call's session, if it names one. */
  serve(
    subject: string | undefined,
    session: string | undefined,
    context: ServerContext,
    start: StartCall,
  ): Promise<Reply> {
    const token = context.mcpReq.requestState<string>();
    if (token !== undefined) return this.resume(topicOf(subject, token), context.mcpReq);
    let ended: Promise<unknown> = Promise.resolve();
    const parked = new ParkedCalls();
    const startNoting: StartCall = (options) => {
      const result = start(options);
      const onNews = (news: SessionNews): unknown => "callWaiting" in news && parked.cancelAbandoned();
      ended = result.catch(() => {}).finally(session ? this.relay.subscribe(session, onNews) : undefined);
      return result;
    };
    const follow = async (request: ServerContext): Promise<Reply> => {
      const reply = await parked.serve(request, startNoting);
      if (typeof reply.requestState === "string") this.awaitAnswer(subject, reply.requestState, follow, ended);
      return reply;
    };
    return follow(context);
  }

  /** On the replica that has the call. */
  private awaitAnswer(
    subject: string | undefined,
    token: string,
    follow: (request: ServerContext) => Promise<Reply>,
    ended: Promise<unknown>,
  ): void {
    const { relay } = this;
    let isAnswered = false;
    const forget = relay.subscribe<Resumption>(topicOf(subject, token), async ({ exchange, ...answer }) => {
      isAnswered = true;
      forget();
      const cancellation = new AbortController();
      const stopListening = relay.subscribe<Step>(exchange, (step) => "cancel" in step && cancellation.abort());
      const heartbeat = setInterval(() => relay.publish<Step>(exchange, { alive: true }), heartbeatMs);
      const notify: Request["notify"] = async (notification) => relay.publish<Step>(exchange, { notification });
      const mcpReq = { ...answer, signal: cancellation.signal, notify, requestState: () => token };
      const reply = await follow({ mcpReq } as ServerContext).catch(() => errorResult(lostCall));
      clearInterval(heartbeat);
      stopListening();
      relay.publish<Step>(exchange, { reply });
    });
    void ended.then(() => isAnswered || setTimeout(forget, afterEndMs).unref());
  }

  /** On the replica that got the answer, which may be the same. */
  private resume(topic: string, { _meta, inputResponses, signal, notify }: Request): Promise<Reply> {
    const { relay } = this;
    const exchange = crypto.randomUUID();
    return new Promise((resolve) => {
      const finish = (reply: Reply): void => {
        stopListening();
        clearTimeout(silence);
        signal.removeEventListener("abort", cancel);
        resolve(reply);
      };
      const cancel = (): void => relay.publish<Step>(exchange, { cancel: true });
      const silence = setTimeout(() => finish(errorResult(lostCall)), silenceMs);
      const stopListening = relay.subscribe<Step>(exchange, (step) => {
        silence.refresh();
        if ("reply" in step) finish(step.reply);
        else if ("notification" in step) notify(step.notification).catch(() => {});
      });
      signal.addEventListener("abort", cancel);
      relay.publish<Resumption>(topic, { exchange, _meta, inputResponses });
    });
  }
}

const lostCall =
  "This answer is for a call that is over or was lost. Nothing was run again: check what it did before repeating it.";

function topicOf(subject: string | undefined, token: string): string {
  return idOf("question", subject ?? null, token);
}
