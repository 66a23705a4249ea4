import { ShellError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";
import { fromBytes } from "../../text/text.js";
import { outcomes, type Requests, replyHeaderBytes, type SqliteRequest } from "./protocol.js";

/** Memory is asked for in steps of this size, since each request costs a trip to the main thread. */
const memoryStep = 4 * mebi;

/** The worker's way to the shell. Each call blocks until the main thread has answered. */
export class SqliteHost {
  /** The most memory that was held at once. */
  peakMemory = 0;
  private used = 0;
  private granted = 0;
  private readonly header: Int32Array;
  private readonly text: Buffer;
  private readonly send: (request: SqliteRequest) => void;

  constructor(reply: SharedArrayBuffer, send: (request: SqliteRequest) => void) {
    this.header = new Int32Array(reply, 0, 2);
    this.text = Buffer.from(reply, replyHeaderBytes);
    this.send = send;
  }

  ask<Name extends keyof Requests>(name: Name, ...args: Parameters<Requests[Name]>): ReturnType<Requests[Name]> {
    this.send([name, ...args] as unknown as SqliteRequest);
    const [outcome, length] = this.header;
    const text = this.text.toString("utf16le", 0, length);
    if (outcome === outcomes.failure) throw new ShellError(text);
    return (outcome === outcomes.text ? text : undefined) as ReturnType<Requests[Name]>;
  }

  *pieces(handle: string): Generator<string> {
    for (let text = this.ask("read", handle); text !== undefined; text = this.ask("read", handle)) yield text;
  }

  /** Opens a file, or after a `|` the output of a command. */
  open(source: string): string {
    return source.startsWith("|") ? this.ask("capture", source.slice(1)) : this.ask("open", source);
  }

  /** Replaces a file in one step. */
  replace(path: string, bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += mebi) this.ask("stage", fromBytes(bytes.subarray(at, at + mebi)));
    this.ask("replace", path);
  }

  /** Past the limit this never returns: the main thread ends the worker. */
  hold(size: number): void {
    this.used += size;
    this.peakMemory = Math.max(this.peakMemory, this.used);
    if (this.used <= this.granted && this.used > this.granted - 4 * memoryStep) return;
    const wanted = Math.ceil(this.used / memoryStep) * memoryStep;
    this.ask("hold", wanted - this.granted);
    this.granted = wanted;
  }
}
