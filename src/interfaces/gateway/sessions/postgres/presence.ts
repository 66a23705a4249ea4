import { randomInt } from "node:crypto";
import pLimit from "p-limit";
import type { Client } from "pg";
import type { PostgresDatabase } from "../../../storage/postgres/database.js";
import type { Relay } from "../relay.js";

/** The first half of each replica's advisory lock. */
const lockClass = 0x6d637073;
/** A notification holds under 8,000 bytes. */
const pieceChars = 7800;
/** So that the database notices within half a minute when a replica's machine is gone. */
const setUp =
  "set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3; listen mcpsh";

/** SQL that tells whether the replica with this number is alive. */
export function isAlive(replica: string): string {
  return `not pg_try_advisory_xact_lock_shared(${lockClass}, ${replica})`;
}

/**
 * This replica's own connection. It holds a lock, by which the others know that the replica is alive,
 * and it carries the relay's messages. After a loss the replica comes back under a new number.
 */
export class Presence {
  private readonly database: PostgresDatabase;
  private readonly relay: Relay;
  private readonly sender = crypto.randomUUID();
  private readonly inOrder = pLimit(1);
  private link: Promise<{ client: Client; number: number }> | undefined;

  constructor(database: PostgresDatabase, relay: Relay) {
    this.database = database;
    this.relay = relay;
    // A failure is ignored: receivers have time limits, and every call reports the outage.
    relay.forward = (topic, message) => void this.inOrder(() => this.send(topic, message)).catch(() => {});
  }

  async number(): Promise<number> {
    this.link ??= this.connect().catch((error: unknown) => {
      this.link = undefined;
      throw error;
    });
    return (await this.link).number;
  }

  /** Reconnects at the next use. The database may have dropped this connection without our noticing. */
  async reset(): Promise<void> {
    const link = await this.link?.catch(() => undefined);
    this.link = undefined;
    link?.client.removeAllListeners("end").end();
  }

  async close(): Promise<void> {
    await this.inOrder(() => this.reset());
  }

  private async connect(): Promise<{ client: Client; number: number }> {
    const { client, query } = await this.database.connect();
    const number = randomInt(2 ** 31);
    let received = "";
    // The pieces of one message are sent in one transaction, so they arrive together.
    client.on("notification", ({ payload = "" }) => {
      const [sender, piecesLeft, piece] = payload.split(" ");
      if (sender === this.sender || !piece) return;
      received += piece;
      if (piecesLeft !== "0") return;
      const [topic, message] = JSON.parse(Buffer.from(received, "base64").toString());
      received = "";
      this.relay.deliver(topic, message);
    });
    try {
      await query(`${setUp}; select pg_advisory_lock(${lockClass}, ${number})`);
    } catch (error) {
      void client.end();
      throw error;
    }
    client.on("end", () => {
      this.link = undefined;
    });
    return { client, number };
  }

  private async send(topic: string, message: unknown): Promise<void> {
    const text = Buffer.from(JSON.stringify([topic, message])).toString("base64");
    const count = Math.ceil(text.length / pieceChars);
    const pieces = Array.from({ length: count }, (_, index) => {
      return `${this.sender} ${count - index - 1} ${text.slice(index * pieceChars, (index + 1) * pieceChars)}`;
    });
    await this.database.query("select pg_notify('mcpsh', piece) from unnest($1::text[]) as piece", pieces);
  }
}
