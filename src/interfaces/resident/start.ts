import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { checkPrivate, recordFile, recordsFolder } from "./records.js";

const pollMs = 25;

/** Settles once the session has a process. Of the runs that come at once, the one that gets the lock starts it. */
export async function startResident(
  name: string,
  hostArgs: string[],
  find: () => Promise<{ channel: { socket: Socket } } | undefined>,
): Promise<void> {
  mkdirSync(recordsFolder(), { recursive: true, mode: 0o700 });
  checkPrivate(recordsFolder());
  for (; ; await sleep(pollMs)) {
    const release = await lock(recordFile(name), { realpath: false, onCompromised() {} }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    try {
      const found = await find();
      if (found) return void found.channel.socket.destroy();
      if (release) return await spawnHost(name, hostArgs);
    } finally {
      await release?.().catch(() => {});
    }
  }
}

/** The process gets none of our streams, or `$(mcpsh ...)` would wait for its end. It prints a line when it listens. */
function spawnHost(name: string, hostArgs: string[]): Promise<void> {
  const child = spawn(process.execPath, [...process.execArgv, process.argv[1] as string, ...hostArgs], {
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let report = "";
  child.stderr.on("data", (chunk) => {
    report += chunk;
  });
  return new Promise<void>((resolve, reject) => {
    child.stdout.once("data", () => resolve());
    child.on("error", reject).on("close", () => {
      reject(
        new Error(`the session ${name} could not start. Nothing was run. ${report.replace(/^mcpsh: /, "").trim()}`),
      );
    });
  }).finally(() => {
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  });
}
