type Listener = (message: never) => void;

/** Carries JSON messages between requests, and with `forward` between replicas. Delivery is best effort. */
export class Relay {
  forward: ((topic: string, message: unknown) => void) | undefined;
  private readonly listeners = new Map<string, Set<Listener>>();

  /** Returns the function that removes the listener. */
  subscribe<Message>(topic: string, listener: (message: Message) => void): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(topic);
    };
  }

  publish<Message>(topic: string, message: Message): void {
    this.deliver(topic, message);
    this.forward?.(topic, message);
  }

  /** To this replica's listeners only. */
  deliver(topic: string, message: unknown): void {
    for (const listener of [...(this.listeners.get(topic) ?? [])]) listener(message as never);
  }
}
