import { FileSystem } from "../fs/file-system.js";
import { directoryName, home } from "../fs/paths.js";
import { type FileEntry, restoreFiles, snapshotFiles } from "../fs/snapshot.js";
import { Interpreter, type InterpreterState } from "../interpreter/interpreter.js";
import type { Limits } from "../io/limits.js";
import type { SkillSlot } from "./outlook.js";
import { SavedOutputs } from "./saved-outputs.js";
import type { SessionState } from "./types.js";

const stateVersion = 1;

interface StoredState extends SessionState {
  interpreter: InterpreterState;
  files: FileEntry[];
  skills: readonly string[];
  lastOutput: number;
}

/** Everything that a session carries from call to call. Who is calling is no part of it. */
export class Workspace implements SkillSlot {
  readonly fs: FileSystem;
  readonly interpreter: Interpreter;
  readonly outputs: SavedOutputs;
  active: readonly string[];
  readonly skillListeners = new Set<() => void>();

  constructor(limits: Limits, files: Record<string, string>, state: SessionState | undefined) {
    if (state && state.version !== stateVersion) {
      throw new Error(`the session's state has version ${state.version}, and this mcpsh reads version ${stateVersion}`);
    }
    const stored = state as StoredState | undefined;
    this.fs = new FileSystem(limits);
    if (stored) restoreFiles(this.fs, stored.files);
    for (const [path, content] of Object.entries(files)) {
      this.fs.makeDirectories(directoryName(path), home);
      this.fs.writeFile(path, content, home);
    }
    this.interpreter = new Interpreter(this.fs, stored?.interpreter);
    this.outputs = new SavedOutputs(this.fs, stored?.lastOutput);
    this.active = stored?.skills ?? [];
  }

  activate(slugs: readonly string[]): void {
    this.active = slugs;
    for (const listener of this.skillListeners) listener();
  }

  snapshot(): StoredState {
    return {
      version: stateVersion,
      interpreter: this.interpreter.snapshot(),
      files: snapshotFiles(this.fs),
      skills: this.active,
      lastOutput: this.outputs.lastNumber,
    };
  }
}
