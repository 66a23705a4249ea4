import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { userPaths } from "../../tools/sources/paths.js";

/** Where a session's process listens. It outlasts the process, so that the next run can say what was lost. */
export interface ResidentRecord {
  pid: number;
  socket: string;
  /** Why the process ended. A process that crashed leaves none. */
  ending?: string;
  /** What the next process of this session must know. */
  settings?: object;
}

/** The methods that every version of the resident process has. */
export interface ResidentControl {
  /** Gives the `buildId` of the process. Once it has answered, the process stays for as long as the connection. */
  greet(params: undefined): string | Promise<string>;
  /** Without a cause, the session is forgotten. */
  stop(cause: string | undefined): void;
}

export const recordsFolder = (): string => resolve(userPaths().data, "sessions");

export function recordFile(name: string): string {
  if (!/^\w[\w.-]{0,99}$/.test(name)) {
    throw new Error(
      "a session's name has up to 100 letters, digits, _, . and -, and starts with none of the last two.",
    );
  }
  return join(recordsFolder(), `${name}.json`);
}

/** Whoever can enter the folder could run scripts as this user, or pose as the session and get the environment. */
export function checkPrivate(folder: string): void {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found || !process.getuid) return;
  const isOwn = found.isDirectory() && found.uid === process.getuid();
  if (isOwn && (found.mode & 0o077) === 0) return;
  const fault = isOwn ? "is open to other users. Run chmod 700 on it" : "is not a folder of your own. Remove it";
  throw new Error(`${folder} ${fault}, since sessions are reached through it. Nothing was run.`);
}

export function readRecord(file: string): ResidentRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(file, "utf8"));
    return record.pid > 0 && typeof record.socket === "string" ? record : undefined;
  } catch {
    return undefined;
  }
}

/** The names of all sessions, including those that have ended. */
export function recordedNames(): string[] {
  const folder = recordsFolder();
  const files = lstatSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  return files.flatMap((file) => /^(\w[\w.-]*)\.json$/.exec(file)?.[1] ?? []).sort();
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Changes whenever the program is installed or built anew. npm gives all files one mtime, so that is not enough. */
export function buildId(): string {
  const { ino, mtimeMs, birthtimeMs } = statSync(process.argv[1] as string);
  return `${ino} ${mtimeMs} ${birthtimeMs}`;
}
