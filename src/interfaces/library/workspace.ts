import { FileSystem } from "../../bash/fs/file-system.js";
import { directoryName, home } from "../../bash/fs/paths.js";
import { type FileEntry, restoreFiles, snapshotFiles } from "../../bash/fs/snapshot.js";
import { Interpreter, type InterpreterState } from "../../bash/interpreter/interpreter.js";
import type { Limits } from "../../bash/runtime/limits.js";
import { SessionGrants } from "../../tools/policy/session-grants.js";
import { SavedOutputs } from "./saved-outputs.js";
import type { SessionState } from "./types.js";

const stateVersion = 1;

/** All of a session but its files. */
export interface Memory extends SessionState {
  interpreter: InterpreterState;
  skills: readonly string[];
  lastOutput: number;
  /** Kept between a gateway's replicas. A snapshot leaves it out, since it starts another session. */
  approved?: readonly string[];
}

interface StoredState extends Memory {
  files: FileEntry[];
}

/** Everything that a session carries from call to call. Who is calling is no part of it. */
export class Workspace {
  readonly fs: FileSystem;
  interpreter: Interpreter;
  readonly outputs: SavedOutputs;
  readonly grants: SessionGrants;

  constructor(limits: Limits, files: Record<string, string>, state: SessionState | undefined) {
    if (state) checkVersion(state);
    const stored = state as StoredState | undefined;
    this.fs = new FileSystem(limits);
    if (stored) restoreFiles(this.fs, stored.files);
    for (const [path, content] of Object.entries(files)) {
      this.fs.makeDirectories(directoryName(path), home);
      this.fs.writeFile(path, content, home);
    }
    this.interpreter = new Interpreter(this.fs, stored?.interpreter);
    this.outputs = new SavedOutputs(this.fs, stored?.lastOutput);
    this.grants = new SessionGrants(stored?.skills, stored?.approved);
  }

  /** Of the files and variables, in characters. */
  get size(): number {
    return this.fs.size + this.interpreter.size;
  }

  /** Goes on from where another copy of this session got to. */
  recall(memory: Memory): void {
    checkVersion(memory);
    this.interpreter = new Interpreter(this.fs, memory.interpreter);
    this.outputs.lastNumber = memory.lastOutput;
    this.grants.skills = memory.skills;
    this.grants.approved = new Set(memory.approved);
  }

  snapshot(): StoredState {
    const { approved, ...memory } = this.memory();
    return { ...memory, files: snapshotFiles(this.fs) };
  }

  memory(): Memory {
    return {
      version: stateVersion,
      interpreter: this.interpreter.snapshot(),
      skills: this.grants.skills,
      lastOutput: this.outputs.lastNumber,
      approved: [...this.grants.approved],
    };
  }
}

function checkVersion({ version }: SessionState): void {
  if (version === stateVersion) return;
  throw new Error(`the session's state has version ${version}, and this mcpsh reads version ${stateVersion}`);
}
