import { isDeepStrictEqual } from "node:util";
import { home } from "../../../bash/fs/paths.js";
import { Interpreter, type InterpreterState } from "../../../bash/interpreter/interpreter.js";
import type { Config } from "../../config/schema.js";
import { openMounts } from "../../library/engine.js";
import type { Branch } from "../../library/execution.js";
import type { Workspace } from "../../library/workspace.js";

type StateEdit = (state: InterpreterState) => InterpreterState;

/**
 * Gives a run a shell of its own over the session's files, when it has mounts or variables of its own, or when the
 * session's shell is in use. What the run changes in its variables, functions and directory is then carried back.
 */
export class Branches {
  private readonly workspace: Workspace;
  private readonly changes: StateEdit[] = [];
  private isMainInUse = false;
  private startIn: string | undefined;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** `given` are the variables that the run sets by flag, which win over the session's. */
  async use<T>(config: Config, given: string[], work: (branch: Branch | undefined) => Promise<T>): Promise<T> {
    const { mounts, env, startIn } = config;
    const { fs } = this.workspace;
    const view = mounts.length > 0 ? (await openMounts(config))(fs) : fs;
    // The session's directory follows the user's when that is mounted, and goes home when its mount is gone.
    const isLost = !this.isMainInUse && view.find(this.workspace.interpreter.cwd)?.type !== "directory";
    if (startIn !== this.startIn || isLost) this.record(moveTo(startIn ?? home));
    this.startIn = startIn;
    if (!this.isMainInUse && view === fs && Object.keys(env).length === 0) {
      this.isMainInUse = true;
      return work(undefined).finally(() => {
        this.isMainInUse = false;
        this.record();
      });
    }
    const state = this.state();
    const variables = state.variables.filter(({ name }) => !given.includes(name));
    const interpreter = new Interpreter(view, { ...state, variables }, { env });
    const before = interpreter.snapshot();
    return work({ interpreter, view }).finally(() => this.record(changeBetween(before, interpreter.snapshot())));
  }

  private state(): InterpreterState {
    return this.changes.reduce((state, change) => change(state), this.workspace.interpreter.snapshot());
  }

  private record(...changes: StateEdit[]): void {
    this.changes.push(...changes);
    if (this.isMainInUse || this.changes.length === 0) return;
    this.workspace.recall({ ...this.workspace.memory(), interpreter: this.state() });
    this.changes.length = 0;
  }
}

function moveTo(cwd: string): StateEdit {
  return (state) => ({
    ...state,
    cwd,
    variables: state.variables.map((variable) => (variable.name === "PWD" ? { ...variable, value: cwd } : variable)),
  });
}

function changeBetween(before: InterpreterState, after: InterpreterState): StateEdit {
  return (state) => ({
    cwd: after.cwd === before.cwd ? state.cwd : after.cwd,
    status: after.status,
    variables: merged(state.variables, before.variables, after.variables, ({ name }) => name),
    // Of two definitions with one name, the later holds.
    functions: merged(state.functions, before.functions, after.functions, ({ definition }) => definition),
  });
}

/** Applies to `items` what was removed, added or changed between `before` and `after`. */
function merged<T>(items: T[], before: T[], after: T[], keyOf: (item: T) => string): T[] {
  const byKey = (list: T[]): Map<string, T> => new Map(list.map((item) => [keyOf(item), item]));
  const [result, old, current] = [byKey(items), byKey(before), byKey(after)];
  for (const key of old.keys()) if (!current.has(key)) result.delete(key);
  for (const [key, item] of current) if (!isDeepStrictEqual(item, old.get(key))) result.set(key, item);
  return [...result.values()];
}
