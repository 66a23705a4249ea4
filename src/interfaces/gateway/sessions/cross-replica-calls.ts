import type { ServerContext } from "@modelcontextprotocol/server";
import { errorResult } from "../../../tools/protocol/results.js";
import type { Progress } from "../../../tools/protocol/source.js";
import { type ClientRequest, clientRequestOf } from "../client-link.js";
import { type CallOwner, lostCall, ParkedCalls, type Resumption, resumptionIn } from "../parked-calls.js";
import type { CallReply, StartCall } from "../service.js";
import type { SessionNews } from "./conversations.js";
import type { Relay } from "./relay.js";

/** An answer on its way to the replica that has the call. `exchange` is the topic for what follows. */
type Forwarded = Resumption & { exchange: string };

type ExchangeStep = { alive: true } | { progress: Progress } | { reply: CallReply } | { cancel: true };

const answersTopic = "answers";
const heartbeatMs = 1000;
const silenceMs = 4000;

/** `ParkedCalls` over several replicas. A run stays where it began, and an answer that arrives elsewhere is forwarded. */
export class CrossReplicaCalls {
  private readonly parked = new ParkedCalls();
  private readonly relay: Relay;

  constructor(relay: Relay) {
    this.relay = relay;
    relay.subscribe<Forwarded>(answersTopic, (answer) => void this.takeForwarded(answer));
  }

  serve(owner: CallOwner, context: ServerContext, start: StartCall): Promise<CallReply> {
    const resumption = resumptionIn(context, owner.subject);
    if (resumption) {
      const request = clientRequestOf(context);
      return this.parked.resume(resumption, request) ?? this.forward(resumption, request);
    }
    const { session } = owner;
    const onNews = (news: SessionNews): unknown => "callWaiting" in news && this.parked.cancelAbandoned(session);
    const stopListening = session ? this.relay.subscribe(session, onNews) : undefined;
    return this.parked.start(context, (options) => start(options).finally(stopListening), owner);
  }

  private async takeForwarded({ exchange, ...resumption }: Forwarded): Promise<void> {
    const tell = (step: ExchangeStep): void => this.relay.publish(exchange, step);
    const cancellation = new AbortController();
    const replying = this.parked.resume(resumption, {
      signal: cancellation.signal,
      progress: (progress) => tell({ progress }),
    });
    if (!replying) return;
    const stopListening = this.relay.subscribe<ExchangeStep>(
      exchange,
      (step) => "cancel" in step && cancellation.abort(),
    );
    const heartbeat = setInterval(() => tell({ alive: true }), heartbeatMs);
    const reply = await replying.catch(() => errorResult(lostCall));
    clearInterval(heartbeat);
    stopListening();
    tell({ reply });
  }

  private async forward(resumption: Resumption, { signal, progress }: ClientRequest): Promise<CallReply> {
    const { relay } = this;
    if (!relay.forward) return errorResult(lostCall);
    const exchange = crypto.randomUUID();
    return new Promise((resolve) => {
      const finish = (reply: CallReply): void => {
        stopListening();
        clearTimeout(silence);
        signal.removeEventListener("abort", cancel);
        resolve(reply);
      };
      const cancel = (): void => relay.publish<ExchangeStep>(exchange, { cancel: true });
      const silence = setTimeout(() => finish(errorResult(lostCall)), silenceMs);
      const stopListening = relay.subscribe<ExchangeStep>(exchange, (step) => {
        silence.refresh();
        if ("reply" in step) finish(step.reply);
        else if ("progress" in step) progress?.(step.progress);
      });
      signal.addEventListener("abort", cancel);
      relay.publish<Forwarded>(answersTopic, { ...resumption, exchange });
    });
  }
}
