import type { Socket } from "node:net";
import { messageOf } from "../../bash/runtime/errors.js";

/** Functions that the other end may call. A parameter or a result is JSON, or a Buffer. */
type Methods<T> = { [Name in keyof T]: (params: never, signal: AbortSignal) => unknown };

type ParamsOf<T extends Methods<T>, Name extends keyof T> = Parameters<T[Name]>[0];

interface Frame {
  /** With an id it is a request, and without one a notification. A frame with only an id is an answer. */
  method?: string;
  id?: number;
  value?: unknown;
  error?: string;
  isCancel?: boolean;
  /** The value follows as bytes. */
  isBinary?: boolean;
}

/** The lengths of a frame's JSON and of its bytes. Every version must keep this form, to stop one of another. */
const headerSize = 8;

export class ChannelClosed extends Error {}

/** Calls in both directions over one socket, in the order sent. `Theirs` are the methods of the other end. */
export class Channel<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>> {
  methods: Partial<Ours> = {};
  readonly socket: Socket;
  readonly closed: Promise<void>;
  private readonly asked = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private readonly answering = new Map<number, AbortController>();
  private lastId = 0;
  private received: Buffer[] = [];
  private missing = headerSize;

  constructor(socket: Socket) {
    this.socket = socket.on("data", (chunk) => this.receive(chunk)).on("error", () => {});
    this.closed = new Promise((resolve) => socket.once("close", () => resolve()));
    socket.once("close", () => {
      for (const { reject } of this.asked.values()) reject(new ChannelClosed("the other process has gone"));
      for (const work of this.answering.values()) work.abort();
    });
  }

  /** `signal` aborts the signal of the other end's method, which still gives its answer. */
  request<Name extends keyof Theirs & string>(
    method: Name,
    value: ParamsOf<Theirs, Name>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    if (this.socket.destroyed) return Promise.reject(new ChannelClosed("the other process has gone"));
    const id = ++this.lastId;
    const cancel = (): void => void this.send({ id, isCancel: true });
    const answer = new Promise<never>((resolve, reject) => this.asked.set(id, { resolve, reject }));
    this.send({ method, id, value });
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    return answer.finally(() => {
      this.asked.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  /** As a stream's `write`: false asks the sender to wait for `onSent`. */
  notify<Name extends keyof Theirs & string>(
    method: Name,
    value: ParamsOf<Theirs, Name>,
    onSent?: (error?: Error | null) => void,
  ): boolean {
    return this.send({ method, value }, onSent);
  }

  private send(frame: Frame, onSent?: (error?: Error | null) => void): boolean {
    const body = frame.value instanceof Uint8Array ? frame.value : undefined;
    const json = Buffer.from(JSON.stringify(body ? { ...frame, value: undefined, isBinary: true } : frame));
    const header = Buffer.alloc(headerSize);
    header.writeUInt32BE(json.length);
    header.writeUInt32BE(body?.length ?? 0, 4);
    // A loop of small writes becomes one system call.
    if (!this.socket.writableCorked) {
      this.socket.cork();
      process.nextTick(() => this.socket.uncork());
    }
    return this.socket.write(Buffer.concat(body ? [header, json, body] : [header, json]), onSent);
  }

  private receive(chunk: Buffer): void {
    this.received.push(chunk);
    this.missing -= chunk.length;
    if (this.missing > 0) return;
    let bytes = Buffer.concat(this.received);
    for (;;) {
      const bodyStart = headerSize + (bytes.length < headerSize ? 0 : bytes.readUInt32BE());
      const end = bodyStart + (bytes.length < headerSize ? 0 : bytes.readUInt32BE(4));
      this.missing = end - bytes.length;
      if (this.missing > 0) break;
      try {
        const frame: Frame = JSON.parse(bytes.toString("utf8", headerSize, bodyStart));
        this.take(frame, frame.isBinary ? bytes.subarray(bodyStart, end) : frame.value);
      } catch {
        return void this.socket.destroy();
      }
      bytes = bytes.subarray(end);
    }
    this.received = [bytes];
  }

  private take({ method, id, error, isCancel }: Frame, value: unknown): void {
    if (id === undefined) (this.methods[method as keyof Ours] as ((value: unknown) => void) | undefined)?.(value);
    else if (isCancel) this.answering.get(id)?.abort();
    else if (method !== undefined) void this.answer(id, method, value);
    else if (error === undefined) this.asked.get(id)?.resolve(value as never);
    else this.asked.get(id)?.reject(new Error(error));
  }

  private async answer(id: number, name: string, params: unknown): Promise<void> {
    const work = new AbortController();
    this.answering.set(id, work);
    try {
      const method = this.methods[name as keyof Ours];
      if (!method) throw new Error(`no one is there to answer ${name}`);
      this.send({ id, value: await method(params as never, work.signal) });
    } catch (error) {
      this.send({ id, error: messageOf(error) });
    } finally {
      this.answering.delete(id);
    }
  }
}
