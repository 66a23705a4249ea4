import type { Socket } from "node:net";
import { Channel } from "../../resident/channel.js";
import { listenAsSession } from "../../resident/listen.js";
import type { ResidentControl } from "../../resident/records.js";
import type { OutputStream, Tell, User, UserProcess } from "../cli-shell.js";
import { suggestInSession } from "../completion/tool-names.js";
import { complete } from "../repl/complete.js";
import type { HostMethods, RunMethods } from "./protocol.js";
import { ResidentSession } from "./resident-session.js";
import type { QueuedRun } from "./run-queue.js";

type RunChannel = Channel<HostMethods, RunMethods>;

const defaultIdleMs = 30 * 60 * 1000;

/** Makes this process the session's. */
export async function hostSession(name: string): Promise<void> {
  const idleMs = Number(process.env.MCPSH_SESSION_IDLE_MS || defaultIdleMs);
  if (!(idleMs >= 1)) throw new Error("MCPSH_SESSION_IDLE_MS takes a number of milliseconds, such as 600000.");
  await listenAsSession(name, idleMs, (handover) => {
    const resident = new ResidentSession(name, handover);
    return {
      serve: (socket, control) => serve(resident, socket, control),
      lastUsedAt: () => resident.lastUsedAt(),
      close: () => resident.close(),
    };
  });
}

function serve(resident: ResidentSession, socket: Socket, control: ResidentControl): void {
  const channel: RunChannel = new Channel(socket);
  const tell: Tell = (line) => void channel.notify("tell", line);
  const errors: Partial<Record<"stdout" | "stderr", Error>> = {};
  const processOf = (turn: QueuedRun): Omit<UserProcess, keyof User> => {
    const sink = (stream: "stdout" | "stderr"): OutputStream => ({
      get errored() {
        return errors[stream] ?? null;
      },
      write(data, onWritten) {
        if (errors[stream]) return false;
        if (!onWritten) return channel.notify(stream, data);
        void turn
          .waitingFor(new Promise<Error | null | undefined>((resolve) => channel.notify(stream, data, resolve)))
          .then(onWritten);
        return false;
      },
    });
    return {
      stdout: sink("stdout"),
      stderr: sink("stderr"),
      readStdin: () => turn.waitingFor(channel.request("readStdin", undefined)),
      readFile: (path) => channel.request("readFile", path),
    };
  };
  channel.methods = {
    ...control,
    execute: ({ invocation, canAsk, ...origin }, signal) =>
      resident.inTurn({ origin, signal, tell, isCall: invocation.isCall, waitsForJobs: "script" }, (shell, turn) =>
        shell.execute(invocation, { ...processOf(turn), ...userOf(channel, canAsk, signal) }),
      ),
    run: ({ script, canAsk, ...origin }, signal) =>
      resident.inTurn({ origin, signal, tell }, (shell) =>
        shell.run(script, {
          ...userOf(channel, canAsk, signal),
          onProgress: (progress, { tool }) => void channel.notify("progress", { progress, tool }),
        }),
      ),
    async directory(origin, signal) {
      // The first prompt of a REPL opens the session, so that Tab has something to offer.
      if (!resident.session) await resident.inTurn({ origin, signal, tell }, async () => {});
      return resident.session?.workspace.interpreter.cwd ?? "";
    },
    complete: async (text) =>
      resident.session ? complete(resident.session, text) : { erase: 0, insert: "", choices: [] },
    suggest: async ({ words, word }) => resident.session && suggestInSession(resident.session, words, word),
    summary: () => resident.summary(),
    broken(stream) {
      errors[stream] = new Error("the reader has gone");
    },
  };
}

function userOf(channel: RunChannel, canAsk: boolean, signal: AbortSignal): User {
  if (!canAsk) return { signal };
  return {
    signal,
    onApproval: async (call, context) =>
      (await channel.request("approve", { call, offersSession: context.offersSession }, context.signal)) ?? false,
    onQuestion: async (question, context) =>
      (await channel.request("ask", { question, tool: context.tool }, context.signal)) ?? { action: "decline" },
  };
}
