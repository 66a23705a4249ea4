import type { Context, Process, SpawnOptions } from "../command/context.js";
import type { Descriptor, Descriptors } from "../fs/descriptor.js";
import type { FileSystem } from "../fs/file-system.js";
import { type Taints, taintsOf } from "../io/taint.js";
import type { Budget } from "../runtime/budget.js";
import type { ShellError } from "../runtime/errors.js";
import { after, type Maybe } from "../runtime/maybe.js";
import { utilitiesLoaded } from "../utilities/index.js";
import { locateProgram } from "./commands.js";
import { spawn } from "./execution/child-shell.js";
import type { BackgroundJob } from "./execution/jobs.js";
import { firstPid, shellName } from "./identity.js";
import type { JobHost } from "./job-host.js";
import { defaultOptions, type SetOptions } from "./options.js";
import type { ScriptRange } from "./parse.js";
import type { CommandProvider } from "./provider.js";
import { fail, passedOn } from "./taint/commands.js";
import { TaintTracker, trackerOf } from "./taint/tracker.js";
import type { ArrayItem } from "./variables/access.js";
import { Positional } from "./variables/positional.js";
import type { Variables } from "./variables/variables.js";

/** Compiled shell code. It gives an exit status. */
export type Step = (sh: ShellProcess) => Maybe<number>;

export interface ShellFunction {
  readonly body: Step;
  /** The definition as written, from which a saved session compiles it again. */
  readonly definition: string;
  readonly exported: boolean;
}

/** A function being run; `source` counts as one. */
export interface CallFrame {
  readonly name: string;
  readonly from: ScriptRange | undefined;
  readonly caller: CallFrame | undefined;
}

/** Why the commands that follow are being skipped. A flag, since throwing would be slow in a loop. */
type Flow = { kind: "break" | "continue"; levels: number } | { kind: "return" | "exit" };

/** What all processes of one run share. */
export interface ScriptRun {
  readonly fs: FileSystem;
  readonly commands: CommandProvider;
  readonly stdin: Descriptor;
  /** Background jobs and process substitutions, by process id. */
  readonly jobs: Map<number, BackgroundJob>;
  readonly host: JobHost | undefined;
  /** Jobs and pipeline stages now running. */
  concurrent: number;
  lastPid: number;
  /** Whether a call has failed in this run, and whether the run is over. */
  readonly failures: { exist: boolean; isOver: boolean };
}

interface OpenSubstitution {
  readonly descriptor: number;
  close(): Maybe<unknown>;
}

const noTraps: ReadonlyMap<string, string> = new Map();

/** One shell process: the main one, a subshell, a pipeline stage or a job. Only one task runs in it at a time. */
export class ShellProcess implements Process {
  readonly run: ScriptRun;
  readonly fs: FileSystem;
  readonly parent: ShellProcess | undefined;
  readonly pid: number;
  budget: Budget;
  variables: Variables;
  functions: ReadonlyMap<string, ShellFunction>;
  cwd: string;
  descriptors: Descriptors;
  options: SetOptions;
  scriptName: string;
  positional: Positional;
  call: CallFrame | undefined;
  directoryStack: readonly string[];
  traps = noTraps;
  place: ScriptRange | undefined;
  status: number;
  pipeStatus: number | number[];
  lastArgument: string;
  lastJobPid: number | undefined;
  /** When `$SECONDS` was 0. */
  startedAt: number;
  /** Nesting of functions, subshells, `eval` and `source`. */
  depth: number;
  loopDepth = 0;
  /** Above 0 where a failure is being tested, so that `set -e` does not apply. */
  conditionDepth: number;
  flow: Flow | undefined;
  /** The status of the last `$(...)` in the current command. */
  substitutionStatus = 0;
  runningTrap = false;
  /** A shell that was started, as by `sh -c`, and not forked. */
  isMain = false;
  /** Trapped signals that arrived while a command was running. */
  readonly pendingSignals: string[] = [];
  /** The job that this process was started for, if it is a job's top process. */
  job: BackgroundJob | undefined;
  /** The background jobs that it has not yet waited for. */
  jobs: BackgroundJob[] = [];
  /** The jobs still running that it, or a process below it, started. */
  runningJobs: Set<BackgroundJob> | undefined;
  /** Process substitutions of the commands being run. */
  readonly substitutions: OpenSubstitution[] = [];
  /** Those that `exec` keeps open until the process ends. */
  readonly keptSubstitutions: OpenSubstitution[] = [];
  /** The expanded `(...)` values among the arguments of `declare` and its kin, by argument. */
  arrayArguments: Map<string, ArrayItem[]> | undefined;
  tracker: TaintTracker | undefined;
  /** Whether it, or a process below it, has called a tool that is not read-only. */
  hasWritten = false;
  /** Where `getopts` stands inside a cluster such as `-abc`. */
  optionCursor = { index: 1, offset: 1 };
  /** `functions` in a form that may be changed in place. It is unset while the map is shared. */
  private ownFunctions: Map<string, ShellFunction> | undefined;

  constructor(run: ScriptRun, budget: Budget, variables: Variables, parent?: ShellProcess) {
    this.run = run;
    this.fs = run.fs;
    this.parent = parent;
    this.pid = parent ? ++run.lastPid : firstPid;
    this.budget = budget;
    this.variables = variables;
    this.functions = parent?.shareFunctions() ?? new Map();
    this.cwd = parent?.cwd ?? "/";
    this.descriptors = parent?.descriptors ?? [];
    this.options = parent?.options ?? defaultOptions;
    this.scriptName = parent?.scriptName ?? shellName;
    this.positional = parent?.positional ?? new Positional();
    this.call = parent?.call;
    this.directoryStack = parent?.directoryStack ?? [];
    this.place = parent?.place;
    this.status = parent?.status ?? 0;
    this.pipeStatus = parent?.pipeStatus ?? 0;
    this.lastArgument = parent?.lastArgument ?? "";
    this.lastJobPid = parent?.lastJobPid;
    this.startedAt = parent?.startedAt ?? Date.now();
    this.depth = parent?.depth ?? 0;
    this.conditionDepth = parent?.conditionDepth ?? 0;
    this.tracker = parent?.tracker && new TaintTracker(this, parent.tracker);
  }

  /** A subshell. Run it with `runChild`, which releases it. */
  fork(budget: Budget = this.budget): ShellProcess {
    const child = new ShellProcess(this.run, budget, this.variables.fork(), this);
    const onError = this.options.errtrace ? this.traps.get("ERR") : undefined;
    if (onError !== undefined) child.setTrap("ERR", onError);
    return child;
  }

  setOption(name: keyof SetOptions, on: boolean): void {
    if (this.options[name] !== on) this.options = { ...this.options, [name]: on };
  }

  setTrap(signal: string, action: string | undefined): void {
    const traps = new Map(this.traps);
    if (action === undefined) traps.delete(signal);
    else traps.set(signal, action);
    this.traps = traps;
  }

  setFunction(name: string, definition: ShellFunction | undefined): void {
    if (this.ownFunctions !== this.functions) this.functions = this.ownFunctions = new Map(this.functions);
    if (definition) this.ownFunctions.set(name, definition);
    else this.ownFunctions.delete(name);
  }

  /** The functions, for a subshell or the session to keep. The next definition here copies the map first. */
  shareFunctions(): ReadonlyMap<string, ShellFunction> {
    this.ownFunctions = undefined;
    return this.functions;
  }

  setDescriptor(number: number, descriptor: Descriptor | undefined): void {
    const descriptors = this.descriptors.slice();
    descriptors[number] = descriptor;
    this.descriptors = descriptors;
  }

  get line(): number {
    return this.place?.source.lineAt(this.place.pos) ?? 1;
  }

  printError(text: string): Maybe<void> {
    return this.descriptors[2]?.output?.write(text, this.budget);
  }

  /** Prints an error of the shell itself, as opposed to one of a command. */
  report(error: ShellError): Maybe<void> {
    return this.printError(error.report(this.line > 1 ? `${shellName}: line ${this.line}` : shellName));
  }

  getEnv(name: string): string | undefined {
    return this.variables.get(name)?.exportedValue;
  }

  environment(): Map<string, string> {
    const exported = new Map<string, string>();
    for (const [name, { exportedValue }] of this.variables.entries()) {
      if (exportedValue !== undefined) exported.set(name, exportedValue);
    }
    return exported;
  }

  spawn(argv: readonly string[], options: SpawnOptions = {}): Promise<number> {
    return spawn(this, argv, options);
  }

  letOthersRun(): Maybe<void> {
    if (this.run.concurrent > 1) return after(utilitiesLoaded(), () => this.budget.nextTurn());
  }

  get taints(): Taints | undefined {
    const all = this.tracker?.all;
    return all?.length ? all : undefined;
  }

  absorb(taints: Taints, io: Context): Taints {
    trackerOf(this).absorb(taints);
    const stdin = this.descriptors[0]?.input;
    return passedOn(io, taints, stdin && taintsOf(stdin));
  }

  fail(label: string, message: string, isPrinted = false): void {
    fail(this, label, message, isPrinted);
  }

  noteWrite(): void {
    for (let sh: ShellProcess | undefined = this; sh && !sh.hasWritten; sh = sh.parent) sh.hasWritten = true;
  }

  locate(name: string): Maybe<string | undefined> {
    return locateProgram(this, name);
  }
}
