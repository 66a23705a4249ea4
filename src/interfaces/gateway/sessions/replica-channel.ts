import type { Relay } from "./relay.js";

const heartbeatMs = 1000;
const silenceMs = 5000;

interface Handlers<In> {
  /** Also gets the other end's heartbeats, which are empty objects. */
  onMessage(message: In): void;
  /** The other replica has died, or cannot be reached. */
  onSilence(): void;
}

/** One end of the messages about one call, between the replica that has the client and the one that runs the call. */
export class ReplicaChannel<In extends object, Out> {
  readonly send: (message: Out) => void;
  readonly close: () => void;

  constructor(relay: Relay, id: string, end: "client" | "host", { onMessage, onSilence }: Handlers<In>) {
    const outgoing = `${id} to ${end === "host" ? "client" : "host"}`;
    const heartbeat = setInterval(() => relay.publish(outgoing, {}), heartbeatMs);
    const silence = setTimeout(onSilence, silenceMs);
    const stopListening = relay.subscribe<In>(`${id} to ${end}`, (message) => {
      silence.refresh();
      onMessage(message);
    });
    this.send = (message) => relay.publish(outgoing, message);
    this.close = () => {
      clearInterval(heartbeat);
      clearTimeout(silence);
      stopListening();
    };
  }
}
