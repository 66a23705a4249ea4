import {
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  ftruncateSync,
  futimesSync,
  lstatSync,
  openSync,
  renameSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { byteLength, pieceSize, toBytes } from "../../text/text.js";
import { timestamp } from "../nodes.js";
import { type HostFolder, plainFile, splitPath } from "./folder.js";
import { HostReader } from "./reader.js";

const { O_WRONLY, O_APPEND, O_CREAT, O_EXCL } = constants;
/** Scripts never see a file with such a name. */
export const draftName = /^\.mcpsh-[\da-f-]{36}\.tmp$/i;

/** The most text that all drafts of the process may keep in memory. */
const maxUnsaved = 8 * 1024 * 1024;
let unsaved = 0;

/** The file that a draft is for. Its path changes if a directory above it is moved. */
interface Target {
  readonly folder: HostFolder;
  readonly path: string;
}

/** What has been written to a host file and is not yet in it. It waits in memory, then in a hidden file beside it. */
export class Draft {
  /** Whether it goes after the file's content, and not in its place. */
  readonly isAppend: boolean;
  /** In bytes. */
  size = 0;
  mtime = timestamp();
  /** What the script has set, in place of the old file's mode and the time of writing. */
  chosen: { mode?: number; mtime?: number } = {};
  /** The end of what was written, which is not yet in the hidden file. */
  text = "";
  private readonly target: Target;
  private hiddenName: string | undefined;

  constructor(target: Target, isAppend: boolean) {
    this.target = target;
    this.isAppend = isAppend;
  }

  add(piece: string | Buffer): void {
    this.mtime = timestamp();
    if (typeof piece !== "string") {
      this.size += piece.length;
      this.save((descriptor) => writeFileSync(descriptor, piece));
      return;
    }
    this.text += piece;
    this.size += byteLength(piece);
    unsaved += piece.length;
    if (this.text.length >= pieceSize || unsaved > maxUnsaved) this.save();
  }

  reader(): HostReader {
    return new HostReader(this.target.folder, `${splitPath(this.target.path)[0]}/${this.save()}`);
  }

  /** Puts it in the file, all or nothing. */
  publish(): void {
    const { folder, path } = this.target;
    try {
      const old = folder.changing(path, (place) => lstatSync(place, { throwIfNoEntry: false }));
      if (old && !old.isFile()) throw folder.error("ESTALE", path);
      if (!this.isAppend || !old) this.replace(old);
      else if (old.nlink === 1) this.append();
      else this.appendToCopy(old);
    } finally {
      this.discard();
    }
  }

  discard(): void {
    const { hiddenName, target } = this;
    this.takeText();
    this.hiddenName = undefined;
    try {
      if (hiddenName) target.folder.changing(target.path, (_, nameIn) => unlinkSync(nameIn(hiddenName)));
    } catch {
      // Its directory has gone, or cannot be written any more.
    }
  }

  private replace(old: Stats | undefined): void {
    const { mode = old && old.mode & 0o777, mtime } = this.chosen;
    const name = this.save((descriptor) => {
      try {
        if (old) fchownSync(descriptor, old.uid, old.gid);
      } catch {
        // Only root can give a file away.
      }
      if (mode !== undefined) fchmodSync(descriptor, mode);
      if (mtime !== undefined) futimesSync(descriptor, mtime / 1000, mtime / 1000);
    });
    this.target.folder.changing(this.target.path, (place, nameIn) => renameSync(nameIn(name), place));
    this.hiddenName = undefined;
  }

  /** In place, so that a long log is not copied and another program's lines are kept. */
  private append(): void {
    const { folder, path } = this.target;
    const descriptor = folder.changing(path, (place) => openSync(place, O_WRONLY | O_APPEND | plainFile));
    const before = fstatSync(descriptor);
    try {
      if (!before.isFile() || before.nlink > 1) throw folder.error("ESTALE", path);
      folder.translating(path, () => this.writeInto(descriptor, before.size));
    } finally {
      closeSync(descriptor);
    }
  }

  private writeInto(descriptor: number, sizeBefore: number): void {
    try {
      if (this.hiddenName) copy(this.reader(), descriptor);
      else writeFileSync(descriptor, toBytes(this.takeText()));
    } catch (error) {
      ftruncateSync(descriptor, sizeBefore);
      throw error;
    }
  }

  /** The file has other names, perhaps outside the mount, which must keep their content. */
  private appendToCopy(old: Stats): void {
    const whole = new Draft(this.target, false);
    try {
      whole.save((descriptor) => {
        copy(new HostReader(this.target.folder, this.target.path), descriptor);
        this.writeInto(descriptor, 0);
      });
      whole.replace(old);
    } finally {
      whole.discard();
    }
  }

  /** Moves the text to the hidden file, and gives that file's name. */
  private save(finish?: (descriptor: number) => void): string {
    const name = this.hiddenName ?? `.mcpsh-${crypto.randomUUID()}.tmp`;
    this.target.folder.changing(this.target.path, (place, nameIn) => {
      const flags = O_WRONLY | O_APPEND | plainFile | (this.hiddenName ? 0 : O_CREAT | O_EXCL);
      // The hidden file must be no more readable than the file that it will replace.
      const mode = this.chosen.mode ?? lstatSync(place, { throwIfNoEntry: false })?.mode ?? 0o666;
      const descriptor = openSync(nameIn(name), flags, (mode & 0o666) | 0o600);
      this.hiddenName = name;
      try {
        writeFileSync(descriptor, toBytes(this.takeText()));
        finish?.(descriptor);
      } finally {
        closeSync(descriptor);
      }
    });
    return name;
  }

  private takeText(): string {
    const { text } = this;
    unsaved -= text.length;
    this.text = "";
    return text;
  }
}

function copy(reader: HostReader, descriptor: number): void {
  for (let bytes = reader.readBytes(); bytes; bytes = reader.readBytes()) writeFileSync(descriptor, bytes);
}
