import { accessSync, constants, lstatSync, type Stats } from "node:fs";
import { PulledInput } from "../../io/streams.js";
import type { Taints } from "../../io/taint.js";
import type { Budget } from "../../runtime/budget.js";
import { type Limits, mebi } from "../../runtime/limits.js";
import { each, type Maybe } from "../../runtime/maybe.js";
import { escapeUnseen } from "../../text/prose.js";
import { pieceSize, piecesOf } from "../../text/text.js";
import type { OpenForWriting, WriteEnding } from "../descriptor.js";
import { FileError } from "../errors.js";
import type { FileNode } from "../nodes.js";
import { Draft } from "./draft.js";
import { HostEntry, type MetadataChange } from "./entry.js";
import type { HostFolder } from "./folder.js";
import { HostReader } from "./reader.js";

const stoppedCause = "the write was stopped";

/** What the mounted files of a session share. */
export interface HostFiles {
  readonly limits: Limits;
  /** Those with a draft. */
  readonly unpublished: Set<HostFile>;
  /** For each run, a line about each write that did not reach the host. */
  readonly lost: WeakMap<Budget, Set<string>>;
}

/** A file in a mounted folder. Scripts see their own writes at once, and the host sees each one when it is whole. */
export class HostFile extends HostEntry implements FileNode {
  readonly type = "file";
  linked = true;
  taints: Taints | undefined;
  draft: Draft | undefined;
  /** The run that last opened it for writing. */
  run: Budget | undefined;
  /** Why the draft must not take the old content's place. */
  withheld: string | undefined;
  writers = 0;
  private wasReadEmpty = false;
  private readonly shared: HostFiles;

  constructor(folder: HostFolder, path: string, stats: Stats | undefined, shared: HostFiles) {
    super(folder, path, stats);
    this.shared = shared;
  }

  override get mode(): number {
    return this.draft?.chosen.mode ?? super.mode;
  }

  override get mtime(): number {
    return this.draft?.chosen.mtime ?? this.draft?.mtime ?? super.mtime;
  }

  get byteSize(): number {
    const { draft, stats } = this;
    return (draft?.size ?? 0) + (draft && !draft.isAppend ? 0 : (stats?.size ?? 0));
  }

  /** The end of what was written. Taint tracking uses it in place of reading the whole file. */
  get ending(): string {
    return this.draft?.text ?? "";
  }

  /** In one step, for the few commands that cannot stream. */
  get content(): string {
    if (this.byteSize > this.shared.limits.valueSize) throw this.folder.error("EFBIG", this.path);
    const reader = this.reader();
    let content = "";
    for (let piece = reader?.read(); piece !== undefined; piece = reader?.read()) content += piece;
    return content;
  }

  open(): PulledInput {
    const reader = this.reader();
    return new PulledInput("", () => reader?.read());
  }

  /** Copies to another host file that is open for writing, without turning the bytes into text. */
  copyTo(target: FileNode, budget: Budget): Promise<void> | undefined {
    return target instanceof HostFile && this.byteSize > pieceSize ? target.addAll(this.reader(), budget) : undefined;
  }

  /** Fails now if writing would fail later, before a command has done its work. */
  checkWritable(inPlace = false): void {
    this.folder.changing(this.path, (place, nameIn) => {
      if (this.stats) accessSync(place, constants.W_OK);
      if (!this.stats || !inPlace) accessSync(nameIn("."), constants.W_OK);
    });
  }

  replace(content: string): void {
    this.checkWritable();
    this.begin(false);
    for (const piece of piecesOf(content)) this.add(piece);
    this.publish();
  }

  /** Nobody sees the new content until it is whole, not even the session's other commands. */
  async replaceInPieces(content: string, budget: Budget): Promise<this> {
    this.checkWritable();
    if (content.length > this.shared.limits.storageSize) throw this.folder.error("EFBIG", this.path);
    const draft = new Draft(this, false);
    // Counting as a writer keeps this node in the tree, which updates its path if a directory is moved.
    this.writers++;
    try {
      for (const piece of piecesOf(content)) {
        draft.add(piece);
        await budget.spend(piece.length);
      }
      if (!this.linked) throw this.folder.error("ESTALE", this.path);
      this.discard();
      this.draft = draft;
      this.publish();
      return this;
    } finally {
      this.writers = Math.max(0, this.writers - 1);
      draft.discard();
    }
  }

  openForWriting(append: boolean, run: Budget): OpenForWriting {
    this.checkWritable(append);
    if (!append || (!this.draft && !this.stats)) this.begin(append);
    if (!append) this.taints = undefined;
    this.run = run;
    this.writers++;
    let isOpen = true;
    const write = (text: string, budget: Budget): Maybe<void> =>
      each(piecesOf(text), (piece) => {
        if (run.stopped) throw run.stopped;
        this.add(piece);
        // A job may go on writing after the command that opened the file has ended.
        if (this.writers === 0 && !this.withheld) this.publish();
        return budget.spend(piece.length);
      });
    const close = (ending: WriteEnding): void => {
      if (isOpen) this.close(ending);
      isOpen = false;
    };
    return { output: { write, origin: this }, file: this, close };
  }

  override setMetadata(change: MetadataChange): void {
    if (this.draft?.isAppend) this.publish();
    if (this.draft) {
      const { mode = this.draft.chosen.mode, mtime = this.draft.chosen.mtime } = change;
      this.draft.chosen = { mode: mode === undefined ? undefined : mode & 0o777, mtime };
    } else super.setMetadata(change);
  }

  /** Puts the draft in the host file. Anything written later is appended. */
  publish(): void {
    const { draft } = this;
    if (!draft) return;
    this.forgetDraft();
    draft.publish();
    this.stats = this.folder.changing(this.path, (place) => lstatSync(place));
  }

  discard(): void {
    this.draft?.discard();
    this.forgetDraft();
  }

  /** Publishes the draft if it is whole, and otherwise drops it and says so. */
  settle(): void {
    let cause = this.withheld ?? (this.run?.stopped && stoppedCause);
    try {
      if (!cause) this.publish();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      cause = `a write failed: ${error.reason}`;
    }
    this.discard();
    if (!cause || !this.run) return;
    const { lost } = this.shared;
    const line = `${this.folder.mount.at[0]}${this.path} ${this.stats ? "was left as it was" : "was not created"}`;
    lost.set(this.run, (lost.get(this.run) ?? new Set<string>()).add(`${escapeUnseen(line)}, because ${cause}.`));
  }

  /** A draft that must not replace the file stays until the run ends, so that the script goes on as it would in bash. */
  private close(ending: WriteEnding): void {
    const { draft } = this;
    this.writers = Math.max(0, this.writers - 1);
    if (!draft) return;
    const destroys = !draft.isAppend && Boolean(this.stats?.size);
    if (ending === "stopped" && (this.writers === 0 || !draft.isAppend)) this.withheld ??= stoppedCause;
    else if (destroys && (ending === "failed" || (draft.size === 0 && this.taints))) {
      this.withheld ??= "the command that wrote it failed";
    } else if (destroys && draft.size === 0 && this.wasReadEmpty) {
      this.withheld = "> emptied it before it was read (write to another file, then mv)";
    }
    if (!this.withheld) {
      if (this.writers === 0 || draft.isAppend) this.publish();
    } else if (draft.isAppend) this.settle();
  }

  private begin(isAppend: boolean): Draft {
    this.discard();
    this.draft = new Draft(this, isAppend);
    this.shared.unpublished.add(this);
    return this.draft;
  }

  private async addAll(reader: HostReader | undefined, budget: Budget): Promise<void> {
    const buffer = Buffer.allocUnsafe(mebi);
    for (let bytes = reader?.readBytes(buffer); bytes; bytes = reader?.readBytes(buffer)) {
      this.add(bytes);
      await budget.tick();
    }
  }

  private add(piece: string | Buffer): void {
    if (!this.linked) return;
    const draft = this.draft ?? this.begin(true);
    try {
      if (draft.size + piece.length > this.shared.limits.storageSize) throw this.folder.error("EFBIG", this.path);
      draft.add(piece);
    } catch (error) {
      if (error instanceof FileError) this.withheld = `a write failed: ${error.reason}`;
      throw error;
    }
  }

  private forgetDraft(): void {
    this.draft = undefined;
    this.withheld = undefined;
    this.wasReadEmpty = false;
    this.shared.unpublished.delete(this);
  }

  private reader(): HostReader | undefined {
    if (this.draft?.isAppend && !this.withheld) this.publish();
    if (!this.draft || this.draft.isAppend) return new HostReader(this.folder, this.path, this.isOnlyListed);
    this.wasReadEmpty ||= this.draft.size === 0;
    return this.draft.size === 0 ? undefined : this.draft.reader();
  }
}
