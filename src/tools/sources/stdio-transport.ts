import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import type { Maybe } from "../../bash/runtime/maybe.js";
import type { JsonObject } from "../../bash/text/json.js";
import { unmarked } from "../protocol/exact-numbers.js";
import { SourceError } from "../protocol/source.js";
import { answerLost } from "./failures.js";
import { MessageMeter } from "./message-meter.js";
import { parseMessage } from "./messages.js";
import { PendingCalls } from "./pending-calls.js";
import { ProcessTree } from "./process-tree.js";
import type { StdioServer } from "./server-config.js";

const maxMessageChars = 256 * 1024 * 1024;
/** How long output may still arrive after the exit. A grandchild can hold the pipe open for ever. */
const drainMs = 100;

function parseLine(line: string): Maybe<JsonObject | undefined> {
  // A banner that lacks its newline ends up in front of a message.
  const start = line.search(/\{\s*"/);
  return start < 0 ? undefined : parseMessage(line.slice(start));
}

function spawnFailure({ code }: NodeJS.ErrnoException, { command, cwd }: StdioServer): SourceError {
  const failure = (cause: string, fix: string): SourceError => new SourceError(cause, { sent: false, fix });
  if (cwd && !existsSync(cwd)) return failure(`the folder ${cwd} does not exist`, 'Correct "cwd" in the config.');
  // Whatever follows a space is likely to be arguments, which may be secret.
  const program = command.replace(/\s.*/s, " ...");
  if (code !== "ENOENT") return failure(`cannot run ${program} (${code})`, "Check that it is an executable file.");
  const fix = program === command ? "Install it, or give its full path." : 'Put its arguments in "args".';
  return failure(`the command ${program} was not found`, fix);
}

/**
 * Unlike the SDK's own, it spawns the server once, ends its whole process tree, and takes large and sloppy
 * messages. The process outlives `close`, so that a second handshake can follow a refused one.
 */
export class StdioTransport implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  onerror: Transport["onerror"];
  /** Why the server is gone. */
  lost: SourceError | undefined;
  /** The SDK recognises a stdio transport by `pid` and `stderr`. */
  readonly pid: number | undefined;
  readonly stderr: Readable;
  readonly calls = new PendingCalls((message) => this.write(message));

  private readonly tree: ProcessTree;
  private readonly log: (text: string) => void;
  private readonly meter = new MessageMeter();
  private partial = "";
  /** Long messages that are still being parsed. A server may exit as soon as it has written one. */
  private parsing: Promise<unknown> = Promise.resolve();
  private hasSpoken = false;

  constructor(server: StdioServer, log: (text: string) => void) {
    this.log = log;
    this.tree = new ProcessTree(server);
    const { child } = this.tree;
    this.pid = child.pid;
    this.stderr = child.stderr.setEncoding("utf8").on("data", log);
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.receive(chunk));
    // A broken pipe means that the server is exiting, and the exit says more.
    child.stdin.on("error", () => {});
    child.on("error", (error) => this.lose(spawnFailure(error, server)));
    child.on("exit", (code, signal) => {
      const cause = signal ? `the server was killed by ${signal}` : `the server exited with code ${code}`;
      const reason = new SourceError(cause, { sent: true, fix: "mcpsh doctor shows its log." });
      const lose = (): void => void this.parsing.then(() => this.lose(reason));
      child.on("close", lose);
      setTimeout(() => setImmediate(lose), drainMs).unref();
    });
  }

  async start(): Promise<void> {
    if (this.lost) throw this.lost;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(message);
  }

  async close(): Promise<void> {
    const { onclose } = this;
    this.onmessage = this.onclose = this.onerror = undefined;
    onclose?.();
    this.calls.failAll(this.lost ?? answerLost());
  }

  async end(): Promise<void> {
    await Promise.all([this.close(), this.tree.end(this.hasSpoken && !this.lost)]);
  }

  private write(message: object): void {
    const { stdin, exitCode, signalCode } = this.tree.child;
    const hasEnded = exitCode !== null || signalCode !== null || stdin.writableEnded;
    if (hasEnded) throw new SourceError("the server had exited", { sent: false });
    stdin.write(`${unmarked(JSON.stringify(message))}\n`);
  }

  private lose(reason: SourceError): void {
    this.lost ??= reason;
    void this.end();
  }

  private deliver(message: JsonObject | undefined, line: string): void {
    this.hasSpoken ||= message !== undefined;
    if (!message) this.log(`${line}\n`);
    else if (!this.calls.take(message)) this.onmessage?.(message as JSONRPCMessage);
  }

  private receive(chunk: string): void {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      const line = this.partial + chunk.slice(start, end);
      this.partial = "";
      this.meter.end();
      start = end + 1;
      const message = parseLine(line);
      if (!(message instanceof Promise)) this.deliver(message, line);
      else this.parsing = Promise.all([this.parsing, message.then((parsed) => this.deliver(parsed, line))]);
    }
    this.partial += chunk.slice(start);
    const turn = this.meter.add(chunk.length - start);
    if (turn) {
      const stdout = this.tree.child.stdout.pause();
      void turn.then(() => stdout.resume());
    }
    if (this.partial.length <= maxMessageChars) return;
    this.partial = "";
    this.lose(new SourceError("the server sent a message of over 256 MiB", { sent: true, fix: "Ask it for less." }));
  }
}
