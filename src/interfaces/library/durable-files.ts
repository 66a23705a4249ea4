import type { FileSystem } from "../../bash/fs/file-system.js";
import { home } from "../../bash/fs/paths.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { messageOf } from "../../bash/runtime/errors.js";
import { LimitError } from "../../bash/runtime/limits.js";
import { shortList } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import { type CallContext, notify } from "../../tools/policy/call-context.js";
import type { Caller } from "../../tools/policy/control.js";
import { Mirror, type StoredFiles, type SyncReport } from "../storage/mirror.js";
import { type Store, whyUnsaved, workspaceId } from "../storage/store.js";
import type { Files } from "./types.js";

/** What saving needs from a run. */
interface SavedRun {
  readonly script: Budget;
  readonly context: CallContext;
  readonly workspaceRevision: number | undefined;
  readonly owner: { caller: Caller | undefined; endUser?: string };
}

/** Saved outputs are numbered by each conversation, so they stay with it. */
export function isDurable(path: string): boolean {
  return path.startsWith(`${home}/`) && !`${path}/`.startsWith(`${home}/.out/`);
}

/** One session's copy of its caller's stored workspace. */
export class DurableFiles {
  private readonly fs: FileSystem;
  private readonly store: Store;
  private readonly restored: StoredFiles | undefined;
  private readonly stages = new WeakMap<SavedRun, "loading" | "running" | Promise<void>>();
  private savingSoon: Promise<void> | undefined;
  private bound: { id: string; mirror: Mirror } | undefined;

  constructor(fs: FileSystem, store: Store, restored: StoredFiles | undefined) {
    this.fs = fs;
    this.store = store;
    this.restored = restored;
  }

  /** For a snapshot, so that restoring it brings back no file that is deleted meanwhile. */
  storedFiles(): StoredFiles | undefined {
    return this.bound ? this.bound.mirror.storedFiles() : this.restored;
  }

  /** Tells whether the script may run. */
  async load(run: SavedRun): Promise<boolean> {
    this.stages.set(run, "loading");
    try {
      await this.mirrorOf(run.owner).open(run.workspaceRevision);
    } catch (error) {
      // The script still runs, since that is the only way to delete files and make room.
      if (error instanceof LimitError) notify(run.context, `not all of ${home} could be loaded: ${error.message}`);
      else {
        notify(run.context, `nothing was run, because ${home} could not be loaded: ${messageOf(error)}`);
        return false;
      }
    }
    if (!run.script.stopped) this.stages.set(run, "running");
    return true;
  }

  isLoading(run: SavedRun): boolean {
    return this.stages.get(run) === "loading";
  }

  /** Call it before the next script starts, so that no half of that one's work is saved. */
  startSaving(run: SavedRun): void {
    const saving = this.mirrorOf(run.owner).save();
    // By the time it fails, the answer may have gone without it.
    saving.catch(() => {});
    this.stages.set(run, saving);
  }

  /** Saves a running job's files. A failure is ignored here: the save at the job's end tries again and reports. */
  saveSoon(run: SavedRun): void {
    this.savingSoon ??= this.mirrorOf(run.owner)
      .save()
      .catch(() => {})
      .finally(() => (this.savingSoon = undefined));
  }

  /** Tells whether all that the run changed is stored in time. */
  async saved(run: SavedRun, milliseconds: number): Promise<boolean> {
    const stage = this.stages.get(run) ?? "loading";
    if (stage === "loading") return true;
    if (stage === "running") return this.reportUnsaved(run, "it had not ended");
    const cause = await whyUnsaved(stage, milliseconds);
    const report = this.mirrorOf(run.owner).takeReport();
    for (const line of linesOf(report)) notify(run.context, line);
    return cause === undefined ? report.tooLong.length === 0 : this.reportUnsaved(run, cause);
  }

  /** Wraps `files`, so that each operation first loads from the store, and each change is saved before it settles. */
  keeping(files: Files, caller: Caller | undefined): Files {
    const synced =
      <Args extends unknown[], Result>(operation: (...args: Args) => Promise<Result>, isChange = false) =>
      async (...args: Args): Promise<Result> => {
        const mirror = this.mirrorOf({ caller });
        await mirror.open();
        const result = await operation(...args);
        if (isChange) await mirror.save();
        return result;
      };
    const { readBytes, readText, write, list, remove } = files;
    return {
      readBytes: synced(readBytes),
      readText: synced(readText),
      write: synced(write, true),
      list: synced(list),
      remove: synced(remove, true),
    };
  }

  /** Tells whether everything was saved after all. */
  private reportUnsaved(run: SavedRun, cause: string): boolean {
    const paths = this.mirrorOf(run.owner).unsaved();
    if (paths.length === 0) return true;
    const advice = "Do not repeat its tool calls; check those files in the next call.";
    notify(run.context, `the script ran, but its changes to ${named(paths)} were not saved: ${cause}. ${advice}`);
    return false;
  }

  private mirrorOf({ caller, endUser }: { caller: Caller | undefined; endUser?: string }): Mirror {
    const id = workspaceId(caller?.subject, endUser);
    this.bound ??= { id, mirror: new Mirror(this.fs, this.store, id, isDurable, this.restored) };
    if (this.bound.id !== id) throw new Error("this session holds the files of another caller");
    return this.bound.mirror;
  }
}

function linesOf({ overlaps, tooLong }: SyncReport): string[] {
  const { conflicts, restored, kept, alike, replaced, dropped } = overlaps;
  const other = "another conversation";
  const wordings: [readonly string[], (paths: string) => string][] = [
    [
      [...conflicts.keys()],
      (paths) => `${other} changed ${paths} too. The other version is in ${named([...conflicts.values()])}`,
    ],
    [
      restored,
      (paths) => `not deleted, since ${other} has just written it: ${paths}. Read it before deleting it again`,
    ],
    [kept, (paths) => `${other} deleted ${paths} meanwhile. What this call wrote there is kept`],
    [
      alike,
      (paths) =>
        `${other} wrote the same content to ${paths} meanwhile. If both built on the old content, one update is lost`,
    ],
    [replaced, (paths) => `${other} changed ${paths} meanwhile, and its content stands`],
    [dropped, (paths) => `not restored, since it was deleted after this session's snapshot: ${paths}`],
    [tooLong, (paths) => `the script ran, but paths this long cannot be saved: ${paths}`],
  ];
  return wordings.flatMap(([paths, line]) => (paths.length > 0 ? line(named(paths)) : []));
}

function named(paths: readonly string[]): string {
  return shortList(paths.map((path) => preview(path, 120)));
}
