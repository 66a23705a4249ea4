import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { escapeUnseen } from "../../bash/text/prose.js";
import { page, table } from "../cost/layout.js";
import { findResident, stopResident, Unresponsive } from "../resident/join.js";
import { removeSocket } from "../resident/listen.js";
import { readRecord, recordedNames, recordFile } from "../resident/records.js";
import { runFlags } from "./flags.js";
import type { HostChannel } from "./sessions/remote.js";

const options = { ...runFlags, all: { type: "boolean" } } as const;

const usage = `Lists and stops resident sessions. One starts with the first run that has --session NAME or MCPSH_SESSION.

Usage:
  mcpsh sessions
  mcpsh sessions stop NAME...
  mcpsh sessions stop --all
`;

const patienceMs = 5000;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [action = "list", ...names] = positionals;
  if (values.help) process.stdout.write(usage);
  else if (action === "list" && names.length === 0) await list();
  else if (action === "stop" && (values.all || names.length > 0)) return stopAll(values.all ? recordedNames() : names);
  else if (action === "host" && names[0]) await (await import("./sessions/host.js")).hostSession(names[0]);
  else throw new Error("sessions takes nothing, stop NAME or stop --all.");
  return 0;
}

async function list(): Promise<void> {
  const found = (await Promise.all(recordedNames().map(rowOf))).filter((row) => row !== undefined);
  if (found.length === 0) return void process.stderr.write("No session is running. --session NAME starts one.\n");
  const rows = [["NAME", "PID", "STATE", "SERVERS", "FOLDER"], ...found];
  process.stdout.write(escapeUnseen(page([table("lllll", rows)])));
}

async function rowOf(name: string): Promise<string[] | undefined> {
  try {
    const resident = await findResident(name, patienceMs);
    if (!resident) return undefined;
    const start = [name, String(resident.pid)];
    if (!resident.isCurrent) return [...start, "of another install"];
    const { running, idleMs, servers, cwd } = await (resident.channel as unknown as HostChannel).request(
      "summary",
      undefined,
    );
    const idle = idleMs < 60_000 ? `${Math.floor(idleMs / 1000)} s` : `${Math.floor(idleMs / 60_000)} min`;
    return [...start, running > 0 ? `${running} running` : `idle ${idle}`, servers.join(",") || "-", cwd];
  } catch (error) {
    if (!(error instanceof Unresponsive)) throw error;
    return [name, String(readRecord(recordFile(name))?.pid), "not answering"];
  }
}

async function stopAll(names: string[]): Promise<number> {
  const unknown = names.filter((name) => !readRecord(recordFile(name)));
  await Promise.all(names.map(stop));
  for (const name of unknown)
    process.stderr.write(`mcpsh: there is no session named ${name}. mcpsh sessions lists them.\n`);
  return unknown.length > 0 ? 1 : 0;
}

async function stop(name: string): Promise<void> {
  const file = recordFile(name);
  const record = readRecord(file);
  if (!record) return;
  try {
    const resident = await findResident(name, patienceMs);
    if (resident) return await stopResident(resident);
  } catch (error) {
    if (!(error instanceof Unresponsive)) throw error;
    // Its socket accepted the connection, so the pid has not been reused. Its servers end with it.
    process.kill(record.pid, "SIGKILL");
  }
  removeSocket(record.socket);
  rmSync(file, { force: true });
}
