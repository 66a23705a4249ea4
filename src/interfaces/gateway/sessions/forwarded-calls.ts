import { messageOf } from "../../../bash/runtime/errors.js";
import type { JsonObject } from "../../../bash/text/json.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import { longInteger, parseExactly, unmarked, withMarkedIntegers } from "../../../tools/protocol/exact-numbers.js";
import { errorResult } from "../../../tools/protocol/results.js";
import type { Progress, ToolResult } from "../../../tools/protocol/source.js";
import type { HostOptions } from "../../library/request.js";
import type { ForwardedTurn } from "./registry.js";
import type { Relay } from "./relay.js";
import { ReplicaChannel } from "./replica-channel.js";

export interface SessionCall {
  tool: string;
  args: JsonObject;
  options: HostOptions;
}

export interface CallAnswer {
  result: ToolResult;
  /** Why the session was not saved. */
  unsaved?: string | undefined;
}

const promptKinds = ["onApproval", "onQuestion"] as const;
type PromptKind = (typeof promptKinds)[number];
type AnyPrompt = (subject: unknown, context: { signal: AbortSignal }) => unknown;

/** Sent to every replica, and taken by the session's host. */
interface ForwardedCall extends Omit<SessionCall, "args"> {
  /** As text, since the relay's JSON would turn a 64-bit integer into a string. */
  argsJson: string;
  turn: ForwardedTurn;
  /** The id of the channel for what follows. */
  exchange: string;
  prompts: PromptKind[];
}

type FromHost =
  | { progress: Progress; tool: string }
  | { ask: number; kind: PromptKind; subject: unknown; context: object }
  | { withdraw: number }
  | { answer: CallAnswer };

type ToHost = { cancel: true } | { replyTo: number; value?: unknown; error?: string };

const callsTopic = "calls";

const noAnswer =
  "mcpsh: the replica that runs this session's jobs did not answer, so this call may have run in part. Run jobs to see what is known.";

/** A job cannot move between replicas, so while it runs, its session's calls are forwarded to its replica: the host. */
export class ForwardedCalls {
  private readonly relay: Relay;
  private readonly serve: (turn: ForwardedTurn, call: SessionCall) => Promise<CallAnswer>;

  /** `isHere` tells whether this replica is the host that a turn names. */
  constructor(relay: Relay, isHere: (turn: ForwardedTurn) => boolean, serve: ForwardedCalls["serve"]) {
    this.relay = relay;
    this.serve = serve;
    relay.subscribe<ForwardedCall>(callsTopic, (call) => isHere(call.turn) && void this.take(call));
  }

  forward(turn: ForwardedTurn, { tool, args, options }: SessionCall): Promise<CallAnswer> {
    const { signal, onApproval, onQuestion, onProgress, ...plain } = options;
    const exchange = crypto.randomUUID();
    const open = new Map<number, AbortController>();
    return new Promise((resolve) => {
      const finish = (answer: CallAnswer): void => {
        channel.close();
        signal?.removeEventListener("abort", cancel);
        for (const withdrawal of open.values()) withdrawal.abort();
        resolve(answer);
      };
      const ask = async ({
        ask: replyTo,
        kind,
        subject,
        context,
      }: Extract<FromHost, { ask: number }>): Promise<void> => {
        const withdrawal = new AbortController();
        open.set(replyTo, withdrawal);
        try {
          const value = await (options[kind] as AnyPrompt)(subject, { ...context, signal: withdrawal.signal });
          channel.send({ replyTo, value });
        } catch (error) {
          channel.send({ replyTo, error: messageOf(error) });
        }
        open.delete(replyTo);
      };
      const onMessage = (message: FromHost): void => {
        if ("answer" in message) finish(message.answer);
        else if ("progress" in message) onProgress?.(message.progress, { tool: message.tool });
        else if ("ask" in message) void ask(message);
        else if ("withdraw" in message) open.get(message.withdraw)?.abort();
      };
      const onSilence = (): void => finish({ result: errorResult(noAnswer) });
      const channel = new ReplicaChannel<FromHost, ToHost>(this.relay, exchange, "client", { onMessage, onSilence });
      const cancel = (): void => channel.send({ cancel: true });
      const prompts = promptKinds.filter((kind) => options[kind]);
      const argsJson = unmarked(JSON.stringify(withMarkedIntegers(args)));
      this.relay.publish<ForwardedCall>(callsTopic, { turn, exchange, prompts, tool, argsJson, options: plain });
      signal?.addEventListener("abort", cancel);
      if (signal?.aborted) cancel();
    });
  }

  private async take({ turn, exchange, prompts, tool, argsJson, options }: ForwardedCall): Promise<void> {
    const cancellation = new AbortController();
    const cancel = (): void => cancellation.abort();
    const replies: ((reply: Extract<ToHost, { replyTo: number }>) => void)[] = [];
    const onMessage = (message: ToHost): void => {
      if ("cancel" in message) cancel();
      else if ("replyTo" in message) replies[message.replyTo]?.(message);
    };
    const channel = new ReplicaChannel<ToHost, FromHost>(this.relay, exchange, "host", {
      onMessage,
      onSilence: cancel,
    });
    const asking =
      (kind: PromptKind): AnyPrompt =>
      (subject, { signal, ...context }) =>
        new Promise((resolve, reject) => {
          const ask = replies.push(({ value, error }) => (error ? reject(new Error(error)) : resolve(value))) - 1;
          signal.addEventListener("abort", () => channel.send({ withdraw: ask }));
          channel.send({ ask, kind, subject, context });
        });
    const callbacks: Callbacks = {
      ...Object.fromEntries(prompts.map((kind) => [kind, asking(kind)])),
      onProgress: (progress, context) => channel.send({ progress, tool: context.tool }),
    };
    const args = parseExactly(argsJson, longInteger) as JsonObject;
    const call = { tool, args, options: { ...options, ...callbacks, signal: cancellation.signal } };
    const answer = await this.serve(turn, call).catch((error: unknown) => ({
      result: errorResult(`mcpsh: ${messageOf(error)}`),
    }));
    channel.send({ answer });
    channel.close();
  }
}
