import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import { now } from "../../bash/runtime/scheduler.js";
import { deferred } from "../../bash/runtime/waiting.js";
import { writeStored } from "../../tools/sources/private-files.js";
import { findResident } from "./join.js";
import {
  buildId,
  type ResidentControl,
  type ResidentRecord,
  readRecord,
  recordFile,
  recordsFolder,
} from "./records.js";

/** What a resident process keeps. */
export interface ResidentService {
  /** `control` must be among the methods that it answers. */
  serve(socket: Socket, control: ResidentControl): void;
  /** When it was last in use, by the scheduler's clock. */
  lastUsedAt(): number;
  close(): Promise<void>;
}

/** What a session's process inherits from the previous one. Nothing, if that was stopped on request. */
export interface Handover {
  /** What became of it. */
  ending: string | undefined;
  settings: object | undefined;
  saveSettings(settings: object): Promise<void>;
}

/** macOS allows 104 bytes and Linux 108. Node would cut a longer path in silence. */
const maxSocketBytes = 100;
const socketFolderPrefix = "mcpsh-session-";
const isWindows = process.platform === "win32";

/** Serves the session in this process, until it is stopped or has been idle for `idleMs`. */
export async function listenAsSession(
  name: string,
  idleMs: number,
  open: (handover: Handover) => ResidentService,
): Promise<void> {
  // Both are found now, since the service changes the environment and the folder.
  const [file, build] = [recordFile(name), buildId()];
  // Another process may be there already, if the run that started it was killed and so lost its lock.
  if (await findResident(name)) return void process.stdout.write("running\n");
  const earlier = readRecord(file);
  if (earlier) removeSocket(earlier.socket);
  const record: ResidentRecord = { pid: process.pid, socket: newAddress(), settings: earlier?.settings };
  const service = open({
    ending: earlier && (earlier.ending ?? "had ended unexpectedly"),
    settings: record.settings,
    saveSettings: (settings) => writeStored(file, Object.assign(record, { settings })),
  });
  const isOurs = (): boolean => readRecord(file)?.socket === record.socket;

  let isEnding = false;
  const ending = deferred<string | undefined>();
  const stop = (cause: string | undefined): void => {
    isEnding = true;
    ending.resolve(cause);
  };
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.once("close", () => connections--);
    // A run that comes during the end waits for it, and then starts a new process.
    service.serve(socket, { greet: () => (isEnding ? new Promise(() => {}) : build), stop });
  });
  await once(server.listen(record.socket), "listening");
  if (!isWindows) chmodSync(record.socket, 0o600);
  await writeStored(file, record);
  process.stdout.write("running\n");

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop(`had been ended by ${signal}`));
  const check = (): void => {
    if (connections > 0) return;
    if (!isOurs() || !(isWindows || existsSync(record.socket))) stop("had ended, since its socket was removed");
    else if (now() - service.lastUsedAt() > idleMs) stop("had ended, since it was idle");
  };
  setInterval(check, Math.min(idleMs, 2000));

  const cause = await ending.promise;
  await service.close();
  if (isOurs()) await (cause ? writeStored(file, { ...record, ending: cause }) : rmSync(file));
  removeSocket(record.socket);
}

/** Each process has an address of its own, so none ever removes or takes over a live one. */
function newAddress(): string {
  if (isWindows) return `\\\\.\\pipe\\${socketFolderPrefix}${randomBytes(16).toString("hex")}`;
  const path = join(recordsFolder(), `${randomBytes(4).toString("hex")}.sock`);
  return Buffer.byteLength(path) <= maxSocketBytes ? path : join(mkdtempSync(`/tmp/${socketFolderPrefix}`), "0.sock");
}

export function removeSocket(path: string): void {
  if (!path.endsWith(".sock")) return;
  try {
    rmSync(path, { force: true });
    if (basename(dirname(path)).startsWith(socketFolderPrefix)) rmdirSync(dirname(path));
  } catch {
    // What is left does no harm: no record names it.
  }
}
