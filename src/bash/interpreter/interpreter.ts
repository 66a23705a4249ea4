import type { FileSystem } from "../fs/file-system.js";
import { home } from "../fs/paths.js";
import type { Input, Output } from "../io/streams.js";
import type { Budget } from "../runtime/budget.js";
import { Stop } from "../runtime/errors.js";
import { after, always, attempt, type Maybe } from "../runtime/maybe.js";
import { jobsEnded } from "./execution/jobs.js";
import { runText } from "./execution/run-text.js";
import { runProcess } from "./execution/subshell.js";
import { firstPid, shellName } from "./identity.js";
import type { CommandProvider } from "./provider.js";
import { type Run, Shell, type ShellFunction } from "./shell.js";
import { type InterpreterState, restoreFunctions, restoreVariables, saveState } from "./state.js";
import { startingEnvironment, startingVariables } from "./variables/starting.js";
import { Variable, Variables } from "./variables/variables.js";

export type { InterpreterState };

export interface RunOptions {
  budget: Budget;
  stdin: Input;
  stdout: Output;
  stderr: Output;
  commands: CommandProvider;
  args?: readonly string[] | undefined;
  scriptName?: string | undefined;
}

/** What the operator gives a session's shell. */
export interface Setup {
  /** Exported variables. They may be secrets, so a snapshot leaves them out. */
  env?: Readonly<Record<string, string>>;
  cwd?: string | undefined;
}

/**
 * A session's shell. Variables, functions and the directory carry over from run to run.
 * Options, traps, descriptors and jobs belong to one run, as they do to one script.
 */
export class Interpreter {
  cwd: string;
  private readonly fs: FileSystem;
  private readonly passed: ReadonlyMap<string, string>;
  private readonly variables: Variables;
  private functions: ReadonlyMap<string, ShellFunction>;
  private status: number;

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
  run(script: string, options: RunOptions): Maybe<number> {
    const sh = this.mainShell(options);
    const { budget } = options;
    const stopped = (error: unknown): Maybe<number> => {
      budget.stop(error instanceof Stop ? error : new Stop("cancelled"));
      return after(jobsEnded(sh), () => {
        if (!(error instanceof Stop)) throw error;
        return error.exitCode;
      });
    };
    const ended = attempt(() => runProcess(sh, () => runText(sh, script)), stopped);
    return always(
      () =>
        after(ended, (status) =>
          after(jobsEnded(sh), () => {
            if (budget.draining) budget.stop(budget.draining);
            this.status = budget.stopped?.exitCode ?? status;
            return this.status;
          }),
        ),
      () => {
        sh.run.failures.isOver = true;
        this.cwd = sh.cwd;
        this.functions = sh.functions;
      },
    );
  }

  /** Of the variables. */
  get size(): number {
    return this.variables.size;
  }

  snapshot(): InterpreterState {
    const state = saveState(this.cwd, this.variables, this.functions);
    const isPassed = ({ name, value }: { name: string; value?: unknown }): boolean =>
      value !== undefined && this.passed.get(name) === value;
    return { ...state, variables: state.variables.filter((variable) => !isPassed(variable)), status: this.status };
  }

  private mainShell({ budget, stdin, stdout, stderr, commands, args = [], scriptName = shellName }: RunOptions): Shell {
    const run: Run = {
      fs: this.fs,
      commands,
      stdin: { input: stdin },
      jobs: new Map(),
      concurrent: 0,
      lastPid: firstPid,
      failures: { exist: false, isOver: false },
    };
    const sh = new Shell(run, budget, this.variables);
    this.variables.attach(budget);
    sh.descriptors = [run.stdin, { output: stdout }, { output: stderr }];
    sh.functions = this.functions;
    sh.cwd = this.cwd;
    sh.status = this.status;
    sh.positional = args;
    sh.scriptName = scriptName;
    sh.isMain = true;
    return sh;
  }
}
