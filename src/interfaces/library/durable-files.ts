import pTimeout from "p-timeout";
import type { FileSystem } from "../../bash/fs/file-system.js";
import { home } from "../../bash/fs/paths.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { messageOf } from "../../bash/runtime/errors.js";
import { LimitError } from "../../bash/runtime/limits.js";
import { shortList } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import { type CallContext, notify } from "../../tools/policy/call-context.js";
import type { Caller } from "../../tools/policy/control.js";
import { Mirror, type SyncReport } from "../storage/mirror.js";
import { type Store, slowSave, workspaceId } from "../storage/store.js";
import type { Files } from "./types.js";

/** What saving needs from a run. */
interface SavedRun {
  readonly budget: Budget;
  readonly context: CallContext;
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
  private readonly stages = new WeakMap<SavedRun, "loading" | "running" | Promise<SyncReport>>();
  private bound: { id: string; mirror: Mirror } | undefined;

  constructor(fs: FileSystem, store: Store) {
    this.fs = fs;
    this.store = store;
  }

  /** Tells whether the script may run. */
  async load(run: SavedRun): Promise<boolean> {
    this.stages.set(run, "loading");
    try {
      tell(run, await this.mirrorOf(run.owner).sync());
    } catch (error) {
      // Only a script can make room.
      if (error instanceof LimitError) notify(run.context, `not all of ${home} could be loaded: ${error.message}`);
      else {
        notify(run.context, `nothing was run, because ${home} could not be loaded: ${messageOf(error)}`);
        return false;
      }
    }
    if (!run.budget.stopped) this.stages.set(run, "running");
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

  /** Tells whether all that the run changed is stored, by its deadline plus `graceMs`. */
  async saved(run: SavedRun, graceMs: number): Promise<boolean> {
    const stage = this.stages.get(run) ?? "loading";
    if (stage === "loading") return true;
    if (stage === "running") return this.reportUnsaved(run, "it had not ended");
    try {
      const milliseconds = run.budget.remainingMs + graceMs;
      const report = await pTimeout(stage, { milliseconds, message: slowSave });
      tell(run, report);
      return report.tooLong.length === 0;
    } catch (error) {
      return this.reportUnsaved(run, messageOf(error));
    }
  }

  /** The same files, each operation on what is stored now, and each change stored before it settles. */
  keeping(files: Files, caller: Caller | undefined): Files {
    const synced =
      <Args extends unknown[], Result>(operation: (...args: Args) => Promise<Result>) =>
      async (...args: Args): Promise<Result> => {
        const mirror = this.mirrorOf({ caller });
        await mirror.sync();
        const result = await operation(...args);
        await mirror.save();
        return result;
      };
    const { readBytes, readText, write, list, remove } = files;
    return {
      readBytes: synced(readBytes),
      readText: synced(readText),
      write: synced(write),
      list: synced(list),
      remove: synced(remove),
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
    this.bound ??= { id, mirror: new Mirror(this.fs, this.store, id, isDurable) };
    if (this.bound.id !== id) throw new Error("this session holds the files of another caller");
    return this.bound.mirror;
  }
}

function tell(run: SavedRun, { conflicts, tooLong }: SyncReport): void {
  if (conflicts.size > 0) {
    const changed = named([...conflicts.keys()]);
    notify(
      run.context,
      `another conversation changed ${changed} too. The other version is in ${named([...conflicts.values()])}`,
    );
  }
  if (tooLong.length > 0) notify(run.context, `the script ran, but paths this long cannot be saved: ${named(tooLong)}`);
}

function named(paths: readonly string[]): string {
  return shortList(paths.map((path) => preview(path, 120)));
}
