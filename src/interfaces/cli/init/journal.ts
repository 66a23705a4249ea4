import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { idOf } from "../../../bash/text/ids.js";
import { userPaths } from "../../../tools/sources/paths.js";
import { readStored, writeStored } from "../../../tools/sources/private-files.js";
import type { KeyChange } from "../../config/edit/edit.js";
import { type Revision, revise, saveText, storedText } from "../../config/edit/file.js";

/** One change of one file by `init --apply`. */
interface JournalEntry {
  path: string;
  /** A copy of the file as it was, if there was one. */
  backup?: string;
  /** Tells whether the file has changed since. */
  digest: string;
  undo: KeyChange[];
}

const journalFile = (): string => join(userPaths().data, "applied.json");

function readJournal(): JournalEntry[] {
  return readStored<{ entries: JournalEntry[] }>(journalFile())?.entries ?? [];
}

/** Backups hold credentials, so they go to our own folder and never lie in a project. */
async function backUp(path: string, text: string): Promise<string> {
  const backup = join(userPaths().data, "backups", `${idOf(path, text).slice(0, 12)}-${basename(path)}`);
  await saveText(backup, text);
  return backup;
}

/** Writes the files, each after its backup and its record. Gives a line for each. */
export async function applyRevisions(revisions: Revision[]): Promise<string[]> {
  const entries = readJournal();
  const lines: string[] = [];
  for (const { path, before, text, undo } of revisions) {
    if (storedText(path) !== before)
      throw new Error(`${path} changed meanwhile. Close its client, and run this again.`);
    const backup = before === undefined ? undefined : await backUp(path, before);
    entries.push({ path, backup, digest: idOf(text), undo });
    await writeStored(journalFile(), { entries });
    await saveText(path, text);
    lines.push(backup ? `Changed ${path} (backup: ${backup})` : `Created ${path}`);
  }
  return lines;
}

async function revert({ path, backup, digest, undo }: JournalEntry): Promise<void> {
  const text = storedText(path);
  if (text === undefined) return;
  if (idOf(text) === digest) {
    if (!backup) return rm(path);
    const before = storedText(backup);
    if (before !== undefined) return saveText(path, before);
  }
  // Clients and people go on changing these files, and their changes must stay.
  for (const revision of await revise(undo.map((change) => ({ ...change, path })))) await saveText(path, revision.text);
}

/** Takes back every recorded change, newest first. Gives the files. */
export async function undoAll(): Promise<string[]> {
  const entries = readJournal();
  const paths = [...new Set(entries.map(({ path }) => path))];
  for (let entry = entries.pop(); entry; entry = entries.pop()) {
    await revert(entry);
    await writeStored(journalFile(), { entries });
  }
  return paths;
}
