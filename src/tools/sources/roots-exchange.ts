import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";
import { atMost } from "../../bash/runtime/waiting.js";
import type { Root, RootsProvider } from "./roots.js";

const settlingRounds = 5;
const pauseMs = 10;
const pingMs = 1000;
/** A client that never names its roots holds up a call this long. */
const patienceMs = 10_000;

/** Gives a server its roots, and holds calls back until it has applied them. */
export class RootsExchange {
  /** While this is set, a call would find the server with its old roots, or with none. */
  settling: Promise<void> | undefined;
  /** What the server was last told. */
  given: Root[] | undefined;

  private readonly provider: RootsProvider;
  /** Whether the server's next request is for roots that it has not seen. */
  private isNew = true;

  constructor(provider: RootsProvider) {
    this.provider = provider;
  }

  async list(): Promise<{ roots: Root[] }> {
    this.given = await this.provider.list();
    return { roots: this.given };
  }

  /** The answer to `roots/list` in the older protocol, where a server asks once and keeps them. */
  answer(client: Client): Promise<{ roots: Root[] }> {
    const answer = this.list();
    if (this.isNew) this.holdCalls(answer.then(() => awaitApplied(client)));
    this.isNew = false;
    return answer;
  }

  /** Tells a server of the older protocol of each change, until the returned function is called. */
  follow(client: Client): () => void {
    return this.provider.onChange(() => {
      this.isNew = true;
      // If the server wants the new roots, its request arrives before the answer to the ping.
      this.holdCalls(client.sendRootsListChanged().then(() => client.ping({ timeout: pingMs })));
    });
  }

  private holdCalls(work: Promise<unknown>): void {
    const settling = atMost(patienceMs, Promise.allSettled([this.settling, work])).then(() => {
      if (this.settling === settling) this.settling = undefined;
    });
    this.settling = settling;
  }
}

/**
 * Nothing acknowledges roots, and the filesystem server checks each on disk before it uses any.
 * Pings, unlike a plain pause, take longer when the server is short of CPU.
 */
async function awaitApplied(client: Client): Promise<void> {
  for (let round = 0; round < settlingRounds; round++) {
    await sleep(pauseMs);
    await client.ping({ timeout: pingMs });
  }
}
