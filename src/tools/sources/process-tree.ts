import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import crossSpawn from "cross-spawn";
import { atMost } from "../../bash/runtime/waiting.js";
import { hostVariables } from "./environment.js";
import type { StdioServer } from "./server-config.js";

const windows = process.platform === "win32";
const graceMs = 700;

/**
 * Ends the group when its pipe from us closes. That happens however we die, SIGKILL included,
 * and needs no signal handler in a host that is not ours.
 */
function startWatchdog(group: number): ChildProcess {
  const script = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';
  return spawn("/bin/sh", ["-c", script, "mcpsh-watchdog", String(group)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

async function endGroup(group: number): Promise<void> {
  if (!signalGroup(group, "SIGTERM")) return;
  for (const deadline = Date.now() + graceMs; Date.now() < deadline; await sleep(10)) {
    if (!signalGroup(group, 0)) return;
  }
  signalGroup(group, "SIGKILL");
}

/** A server's process with all that it starts. */
export class ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private readonly watchdog: ChildProcess | undefined;
  private ending: Promise<void> | undefined;

  constructor({ command, args = [], env, cwd, inheritEnv }: StdioServer) {
    const options = { cwd, env: { ...hostVariables(inheritEnv), ...env }, detached: !windows, windowsHide: true };
    this.child = crossSpawn(command, args, options) as ChildProcessWithoutNullStreams;
    this.exited = new Promise((resolve) => this.child.on("exit", resolve).on("error", resolve));
    if (!windows && this.child.pid) this.watchdog = startWatchdog(this.child.pid);
  }

  /** `politely` first gives the server a moment to exit by itself at the end of its input. */
  end(politely: boolean): Promise<void> {
    this.ending ??= this.endOnce(politely);
    return this.ending;
  }

  private async endOnce(politely: boolean): Promise<void> {
    const { pid, stdin, stdout, stderr, exitCode } = this.child;
    if (pid === undefined) return;
    if (windows) {
      // Windows finds a tree only through its living root, so the root cannot be left to exit first.
      if (exitCode === null) await new Promise((done) => execFile("taskkill", ["/pid", `${pid}`, "/T", "/F"], done));
    } else {
      stdin.end();
      if (politely) await atMost(graceMs, this.exited);
      await endGroup(pid);
      this.watchdog?.kill("SIGKILL");
    }
    await atMost(graceMs, this.exited);
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
  }
}
