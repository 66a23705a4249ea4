import { stopExitCodes } from "../../../bash/runtime/errors.js";
import { atMost } from "../../../bash/runtime/waiting.js";
import type { RunResult } from "../../library/types.js";
import { type Channel, ChannelClosed } from "../../resident/channel.js";
import { joinResident } from "../../resident/join.js";
import type { CliShell, ScriptRequest, ShellWork, TabCompletion, Tell, User, UserProcess } from "../cli-shell.js";
import type { ShellChoice } from "../flags.js";
import { nextEndingSignal } from "../this-process.js";
import type { HostMethods, RunMethods, RunOrigin, RunRequest } from "./protocol.js";

export type HostChannel = Channel<RunMethods, HostMethods>;

const lostCode = 69;
/** How long a cancelled script has to say what became of its calls. */
const unwindMs = 1500;

/** Does the work in a resident session. A signal cancels the script, and the session stays. */
export async function withRemoteShell(name: string, choice: ShellChoice, work: ShellWork, tell: Tell): Promise<number> {
  const shell = new RemoteShell(name, choice, tell);
  let signalCode: number | undefined;
  const signalled = nextEndingSignal().then((code) => {
    signalCode = code;
    return shell.cancel().then(() => code);
  });
  const exitCode = await Promise.race([signalled, work(shell)]);
  return signalCode ?? exitCode;
}

function failure(text: string, exitCode = lostCode): RunResult {
  return { text, stdout: "", stderr: text, exitCode, timedOut: false, truncated: false, attachments: [], calls: [] };
}

class RemoteShell implements CliShell {
  private readonly name: string;
  private readonly choice: ShellChoice;
  private readonly tell: Tell;
  private readonly cancelled = new AbortController();
  private channel: HostChannel | undefined;
  private pending: Promise<unknown> | undefined;

  constructor(name: string, choice: ShellChoice, tell: Tell) {
    this.name = name;
    this.choice = choice;
    this.tell = tell;
  }

  async execute(invocation: ScriptRequest, user: UserProcess): Promise<number> {
    const channel = await this.connect(user);
    let isBroken = false;
    const relay = (stream: "stdout" | "stderr") => (data: Uint8Array | string) => {
      const sink = user[stream];
      if (!sink.errored && sink.write(data)) return;
      isBroken ||= sink.errored !== null;
      // The script waits as it would for a slow reader, since the socket fills.
      channel.socket.pause();
      sink.write("", (error) => {
        isBroken ||= Boolean(error);
        if (error) channel.notify("broken", stream);
        channel.socket.resume();
      });
    };
    const { readStdin, readFile } = user;
    Object.assign(channel.methods, { stdout: relay("stdout"), stderr: relay("stderr"), readStdin, readFile });
    const request = channel.request("execute", { ...this.requestFor(user), invocation }, this.cancelled.signal);
    const exitCode = await this.once(request, (notice) => {
      this.tell(notice);
      return lostCode;
    });
    return isBroken ? stopExitCodes["broken-pipe"] : exitCode;
  }

  async run(script: string, user: User): Promise<RunResult> {
    // No new session is started, since the entry was typed with the old one's state in mind.
    if (this.channel?.socket.destroyed)
      return failure(`mcpsh: the session ${this.name} has ended, and its state is lost. Nothing was run.`);
    const channel = await this.connect(user);
    const signal = AbortSignal.any([this.cancelled.signal, ...(user.signal ? [user.signal] : [])]);
    const request = channel.request("run", { ...this.requestFor(user), script }, signal);
    // A config that was saved with a mistake must not end the REPL.
    return this.once(request, failure).catch((error: Error) => failure(`mcpsh: ${error.message}`, 2));
  }

  async complete(text: string): Promise<TabCompletion> {
    const completion = await this.channel?.request("complete", text).catch(() => undefined);
    return completion ?? { erase: 0, insert: "", choices: [] };
  }

  async directory(): Promise<string> {
    return (await this.connect({})).request("directory", this.origin());
  }

  async cancel(): Promise<void> {
    this.cancelled.abort();
    if (this.pending) await atMost(unwindMs, this.pending);
  }

  /** Handles a lost connection. The script may have run, so it is never sent again. */
  private once<T>(request: Promise<T>, onLoss: (notice: string) => T): Promise<T> {
    this.pending = request;
    return request.catch((error: unknown) => {
      if (!(error instanceof ChannelClosed)) throw error;
      return onLoss(
        `mcpsh: the session ${this.name} ended during this script, which may have run in part or in whole. Check before you run it again.`,
      );
    });
  }

  private async connect(user: User): Promise<HostChannel> {
    if (!this.channel || this.channel.socket.destroyed) {
      this.channel = (await joinResident(this.name, ["sessions", "host", this.name])).channel as unknown as HostChannel;
    }
    this.channel.methods = {
      tell: this.tell,
      approve: async ({ call, offersSession }, signal) => user.onApproval?.(call, { signal, offersSession }),
      ask: async ({ question, tool }, signal) => user.onQuestion?.(question, { tool, signal }),
      progress: ({ progress, tool }) => user.onProgress?.(progress, { tool }),
    };
    return this.channel;
  }

  private origin(): RunOrigin {
    return { choice: this.choice, cwd: process.cwd(), env: process.env };
  }

  private requestFor(user: User): RunRequest {
    return { ...this.origin(), canAsk: user.onApproval !== undefined };
  }
}
