import { FileSystem } from "../../bash/fs/file-system.js";
import { directoryName, home } from "../../bash/fs/paths.js";
import { type FileEntry, restoreFiles, snapshotFiles } from "../../bash/fs/snapshot.js";
import { Interpreter, type InterpreterState, type Setup } from "../../bash/interpreter/interpreter.js";
import type { Limits } from "../../bash/runtime/limits.js";
import { fromBytes } from "../../bash/text/text.js";
import { SessionGrants } from "../../tools/policy/session-grants.js";
import { SavedOutputs } from "./answer/saved-outputs.js";
import type { JobRecord } from "./jobs/job.js";
import { JobTable } from "./jobs/table.js";
import type { SessionState } from "./types.js";

const stateVersion = 1;

/** All of a session but its files. */
export interface Memory extends SessionState {
  interpreter: InterpreterState;
  skills: readonly string[];
  lastOutput: number;
  /** Kept between a gateway's replicas. A snapshot leaves it out, since it starts another session. */
  approved?: readonly string[];
  jobs?: JobRecord[];
}

interface StoredState extends Memory {
  files: FileEntry[];
}

interface WorkspaceSetup extends Setup {
  limits: Limits;
  files: Record<string, string | Uint8Array>;
  withMounts: ((fs: FileSystem) => FileSystem) | undefined;
}

/** Everything that a session carries from call to call. Who is calling is no part of it. */
export class Workspace {
  /** The session's own files, which snapshots and stores keep. */
  readonly fs: FileSystem;
  /** What scripts see: those, and any mounts. */
  readonly view: FileSystem;
  interpreter: Interpreter;
  readonly outputs: SavedOutputs;
  readonly grants: SessionGrants;
  readonly jobs = new JobTable();
  private readonly setup: Setup;

  constructor({ limits, files, withMounts, ...setup }: WorkspaceSetup, state: SessionState | undefined) {
    if (state) checkVersion(state);
    const stored = state as StoredState | undefined;
    this.fs = new FileSystem(limits);
    if (stored) restoreFiles(this.fs, stored.files);
    for (const [path, content] of Object.entries(files)) {
      this.fs.makeDirectories(directoryName(path), home);
      this.fs.writeFile(path, typeof content === "string" ? content : fromBytes(content), home);
    }
    this.view = withMounts?.(this.fs) ?? this.fs;
    this.setup = setup;
    this.interpreter = new Interpreter(this.view, stored?.interpreter, setup);
    this.outputs = new SavedOutputs(this.fs, stored?.lastOutput);
    this.grants = new SessionGrants(stored?.skills, stored?.approved);
    this.jobs.recall(stored?.jobs);
  }

  /** The size of the files, the variables and the jobs' unread output, in characters. */
  get size(): number {
    return this.jobs.jobs.reduce((total, { output }) => total + output.size, this.fs.size + this.interpreter.size);
  }

  /** Goes on from where another copy of this session got to. The jobs stay, since some may be running here. */
  recall(memory: Memory): void {
    checkVersion(memory);
    this.interpreter = new Interpreter(this.view, memory.interpreter, this.setup);
    this.outputs.lastNumber = memory.lastOutput;
    this.grants.skills = memory.skills;
    this.grants.approved = new Set(memory.approved);
  }

  snapshot(): StoredState {
    const { approved, ...memory } = this.memory();
    return { ...memory, files: snapshotFiles(this.fs) };
  }

  memory(): Memory {
    const jobs = this.jobs.stored();
    return {
      version: stateVersion,
      interpreter: this.interpreter.snapshot(),
      skills: this.grants.skills,
      lastOutput: this.outputs.lastNumber,
      approved: [...this.grants.approved],
      ...(jobs && { jobs }),
    };
  }
}

function checkVersion({ version }: SessionState): void {
  if (version === stateVersion) return;
  throw new Error(`the session's state has version ${version}, and this mcpsh reads version ${stateVersion}`);
}
