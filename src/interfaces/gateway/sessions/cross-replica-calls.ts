import type { ServerContext } from "@modelcontextprotocol/server";
import { errorResult } from "../../../tools/protocol/results.js";
import type { Progress } from "../../../tools/protocol/source.js";
import { type ClientRequest, clientRequestOf } from "../client-link.js";
import { type CallOwner, lostCall, ParkedCalls, type Resumption, resumptionIn } from "../parked-calls.js";
import type { CallReply, StartCall } from "../service.js";
import type { SessionEvent } from "./conversations.js";
import type { Relay } from "./relay.js";
import { ReplicaChannel } from "./replica-channel.js";

/** An answer on its way to the replica that has the call. `exchange` is the id of the channel for what follows. */
type Forwarded = Resumption & { exchange: string };

type FromHost = { progress: Progress } | { reply: CallReply };
type ToHost = { cancel: true };

const answersTopic = "answers";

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
    const onEvent = (event: SessionEvent): unknown => "callWaiting" in event && this.parked.cancelAbandoned(session);
    const stopListening = session ? this.relay.subscribe(session, onEvent) : undefined;
    return this.parked.start(context, (options) => start(options).finally(stopListening), owner);
  }

  private async takeForwarded({ exchange, ...resumption }: Forwarded): Promise<void> {
    const cancellation = new AbortController();
    const replying = this.parked.resume(resumption, {
      signal: cancellation.signal,
      progress: (progress) => channel.send({ progress }),
    });
    if (!replying) return;
    const channel = new ReplicaChannel<ToHost, FromHost>(this.relay, exchange, "host", {
      onMessage: (message) => "cancel" in message && cancellation.abort(),
      onSilence: () => cancellation.abort(),
    });
    channel.send({ reply: await replying.catch(() => errorResult(lostCall)) });
    channel.close();
  }

  private async forward(resumption: Resumption, { signal, progress }: ClientRequest): Promise<CallReply> {
    const { relay } = this;
    if (!relay.forward) return errorResult(lostCall);
    const exchange = crypto.randomUUID();
    return new Promise((resolve) => {
      const finish = (reply: CallReply): void => {
        channel.close();
        signal.removeEventListener("abort", cancel);
        resolve(reply);
      };
      const cancel = (): void => channel.send({ cancel: true });
      const channel = new ReplicaChannel<FromHost, ToHost>(relay, exchange, "client", {
        onMessage(message) {
          if ("reply" in message) finish(message.reply);
          else if ("progress" in message) progress?.(message.progress);
        },
        onSilence: () => finish(errorResult(lostCall)),
      });
      signal.addEventListener("abort", cancel);
      relay.publish<Forwarded>(answersTopic, { ...resumption, exchange });
    });
  }
}
