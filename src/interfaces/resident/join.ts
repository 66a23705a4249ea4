import { connect } from "node:net";
import { dirname } from "node:path";
import { Channel } from "./channel.js";
import {
  buildId,
  checkPrivate,
  isAlive,
  type ResidentControl,
  readRecord,
  recordFile,
  recordsFolder,
} from "./records.js";

export interface Resident {
  channel: Channel<object, ResidentControl>;
  pid: number;
  /** Whether it runs the same program as this process. */
  isCurrent: boolean;
}

/** A process that takes connections and does not answer, as when it is suspended. */
export class Unresponsive extends Error {}

const maxStarts = 5;

/** The session's process, if it runs. It waits for one that is ending. */
export async function findResident(name: string, patienceMs = 20_000): Promise<Resident | undefined> {
  checkPrivate(recordsFolder());
  const record = readRecord(recordFile(name));
  // On Windows, anyone could make a pipe of the same name once the process has gone.
  if (!record || !isAlive(record.pid)) return undefined;
  if (process.platform !== "win32") checkPrivate(dirname(record.socket));
  const channel: Resident["channel"] = new Channel(connect(record.socket));
  let isSilent = false;
  channel.socket.once("error", ({ code }: NodeJS.ErrnoException) => {
    // Its queue of connections is full, so it is there.
    isSilent = code === "EAGAIN";
  });
  const timer = setTimeout(() => {
    isSilent = true;
    channel.socket.destroy();
  }, patienceMs);
  const build = await channel.request("greet", undefined).catch(() => undefined);
  clearTimeout(timer);
  if (isSilent) {
    throw new Unresponsive(`the session ${name} does not answer. Nothing was run. End it: mcpsh sessions stop ${name}`);
  }
  return build === undefined ? undefined : { channel, pid: record.pid, isCurrent: build === buildId() };
}

/** Settles when its servers have ended. */
export function stopResident({ channel }: Resident, cause?: string): Promise<void> {
  channel.notify("stop", cause);
  return channel.closed;
}

/** Connects to the session's process, and first starts one if need be. `hostArgs` make mcpsh be that process. */
export async function joinResident(name: string, hostArgs: string[]): Promise<Resident> {
  for (let starts = 0; starts < maxStarts; starts++) {
    const found = await findResident(name);
    if (found?.isCurrent) return found;
    if (found) await stopResident(found, "was restarted, since mcpsh was installed anew or is another copy");
    await (await import("./start.js")).startResident(name, hostArgs, () => findResident(name));
  }
  throw new Error(`the session ${name} ended each time that it was started. Nothing was run.`);
}
