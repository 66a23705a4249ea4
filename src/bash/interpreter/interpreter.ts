import type { FileSystem } from "../fs/file-system.js";
import { home } from "../fs/paths.js";
import type { Input, Output } from "../io/streams.js";
import type { Budget } from "../runtime/budget.js";
import { Stop } from "../runtime/errors.js";
import { after, always, attempt, type Maybe } from "../runtime/maybe.js";
import { type StateValue, takeBackFromJobs, valuesOf } from "./changes.js";
import { jobsEnded } from "./execution/jobs.js";
import { runText } from "./execution/run-text.js";
import { runProcess } from "./execution/subshell.js";
import { firstPid, shellName } from "./identity.js";
import type { JobHost } from "./job-host.js";
import type { CommandProvider } from "./provider.js";
import { type ScriptRun, type ShellFunction, ShellProcess } from "./shell.js";
import { type InterpreterState, restoreFunctions, restoreVariables, saveState } from "./state.js";
import { type TaintedNames, taintedAmong } from "./taint/jobs.js";
import { Positional } from "./variables/positional.js";
import { startingEnvironment, startingVariables } from "./variables/starting.js";
import { Variable, Variables } from "./variables/variables.js";

export type { InterpreterState };

interface InterpreterOptions {
  budget: Budget;
  stdin: Input;
  stdout: Output;
  stderr: Output;
  commands: CommandProvider;
  host?: JobHost | undefined;
  args?: readonly string[] | undefined;
  scriptName?: string | undefined;
}

/** A script that keeps running after its call was answered. */
interface DetachedScript {
  readonly pid: number;
  /** Its variables, functions and directory as they are now. */
  values(): Map<string, StateValue>;
  taintedVariables(): TaintedNames;
}

/** What the operator gives a session's shell. */
export interface Setup {
  /** Exported variables. They may be secrets, so a snapshot leaves them out. */
  env?: Readonly<Record<string, string>>;
  cwd?: string | undefined;
}

/**
 * A session's shell. Variables, functions and the directory carry over from run to run.
 * Options, traps, descriptors and jobs belong to one run, as they do to one script, but a `JobHost` can keep jobs.
 */
export class Interpreter {
  cwd: string;
  private readonly fs: FileSystem;
  private readonly passed: ReadonlyMap<string, string>;
  private variables: Variables;
  private functions: ReadonlyMap<string, ShellFunction>;
  private status: number;
  /** The main process of the running script. */
  private current: ShellProcess | undefined;

  constructor(fs: FileSystem, state?: InterpreterState, { env = {}, cwd = home }: Setup = {}) {
    this.fs = fs;
    this.passed = new Map(Object.entries(env));
    this.cwd = state?.cwd ?? cwd;
    this.status = state?.status ?? 0;
    const variables = new Map(state ? restoreVariables(state) : startingVariables(startingEnvironment, cwd));
    for (const [name, value] of this.passed) {
      const isSetByScript = state && variables.get(name)?.value !== startingEnvironment.get(name);
      if (!isSetByScript || !variables.has(name)) variables.set(name, new Variable(value, "x"));
    }
    this.variables = new Variables([...variables]);
    this.functions = state ? restoreFunctions(state) : new Map();
  }

  /** If the run is stopped, the reason is in `budget.stopped` and the result is its exit code. */
  run(script: string, options: InterpreterOptions): Maybe<number> {
    const sh = this.mainShell(options);
    const { budget, host } = options;
    this.current = sh;
    const start = (): Maybe<number> => {
      if (host) takeBackFromJobs(sh);
      return runText(sh, script);
    };
    const stopped = (error: unknown): Maybe<number> => {
      budget.stop(error instanceof Stop ? error : new Stop("cancelled"));
      return after(jobsEnded(sh), () => {
        if (!(error instanceof Stop)) throw error;
        return error.exitCode;
      });
    };
    const ended = attempt(() => runProcess(sh, start), stopped);
    return always(
      () =>
        after(ended, (status) =>
          after(jobsEnded(sh), () => {
            if (budget.root.draining) budget.stop(budget.root.draining);
            const exitCode = budget.stopped?.exitCode ?? status;
            if (this.current === sh) this.status = exitCode;
            return exitCode;
          }),
        ),
      () => {
        const { failures } = sh.run;
        if (host) void host.ended.then(() => (failures.isOver = true));
        else failures.isOver = true;
        if (this.current === sh) this.leave(sh);
      },
    );
  }

  /** Lets the running script go on by itself. Later runs begin with a copy of what it has assigned so far. */
  detach(): DetachedScript {
    const sh = this.current;
    if (!sh) throw new Error("no script is running");
    this.variables = new Variables(sh.variables.globals().map(([name, variable]) => [name, variable.copy()]));
    this.leave(sh);
    // After `CMD & echo $!` the model knows the work by that process id, so the job keeps it.
    const last = sh.run.jobs.get(sh.lastJobPid ?? 0);
    return {
      pid: last?.shell && !last.isKept ? last.pid : ++sh.run.lastPid,
      values: () => valuesOf(sh),
      taintedVariables: () => taintedAmong(sh.variables.globals()),
    };
  }

  /** The memory that the variables hold. */
  get size(): number {
    return this.variables.size;
  }

  snapshot(): InterpreterState {
    const state = saveState(this.cwd, this.variables, this.functions);
    const isPassed = ({ name, value }: { name: string; value?: unknown }): boolean =>
      value !== undefined && this.passed.get(name) === value;
    return { ...state, variables: state.variables.filter((variable) => !isPassed(variable)), status: this.status };
  }

  private leave(sh: ShellProcess): void {
    this.current = undefined;
    this.cwd = sh.cwd;
    this.functions = sh.shareFunctions();
  }

  private mainShell(options: InterpreterOptions): ShellProcess {
    const { budget, stdin, stdout, stderr, commands, host, args = [], scriptName = shellName } = options;
    const run: ScriptRun = {
      fs: this.fs,
      commands,
      stdin: { input: stdin },
      jobs: new Map(),
      host,
      concurrent: 0,
      lastPid: host ? Math.max(firstPid, ...host.jobs.map(({ pid }) => pid)) : firstPid,
      // A running job may taint a file at any time.
      failures: { exist: host?.jobs.some(({ status }) => status === undefined) ?? false, isOver: false },
    };
    const sh = new ShellProcess(run, budget, this.variables);
    this.variables.attach(budget);
    sh.descriptors = [run.stdin, { output: stdout }, { output: stderr }];
    sh.functions = this.functions;
    sh.cwd = this.cwd;
    sh.status = this.status;
    sh.positional = new Positional(args);
    sh.scriptName = scriptName;
    sh.isMain = true;
    sh.lastJobPid = host?.jobs.at(-1)?.pid;
    return sh;
  }
}
