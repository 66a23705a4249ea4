import type { Input, Output } from "../../bash/io/streams.js";
import { internalError, Stop } from "../../bash/runtime/errors.js";
import { now } from "../../bash/runtime/scheduler.js";
import { notify } from "../../tools/policy/call-context.js";
import { recordedCalls } from "../../tools/policy/call-record.js";
import type { Outcome } from "../../tools/policy/control.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import type { DurableFiles } from "./durable-files.js";
import type { Engine } from "./engine.js";
import { waitCutOff } from "./jobs/request.js";
import { JobRun } from "./jobs/run.js";
import { allowsJobs } from "./jobs/time-limits.js";
import type { HostOptions, ShellRequest } from "./request.js";
import { Run } from "./run.js";
import type { RunResult } from "./types.js";
import type { Workspace } from "./workspace.js";

/** Where a script reads and writes. */
export interface Terminal {
  readonly out: Output;
  readonly err: Output;
  /** Characters written so far. */
  readonly size: number;
  /** Whether the reader will not get all of it. */
  readonly isCut: boolean;
  /** Whether what was printed suggests a wrong guess at the shape of some data. */
  readonly showsFailedFilter?: boolean;
  /** Ends the output with lines of ours that are never cut. */
  conclude(text: string): void;
  /** Adds a line of ours to stderr. */
  note(line: string): void;
}

/** A second interpreter over the session's files, for a script that runs beside the others. */
export type Branch = Pick<Workspace, "interpreter" | "view">;

export interface ScriptOptions extends HostOptions {
  input: Input;
  /** Runs the script there, without waiting for its turn. */
  branch?: Branch;
  args?: readonly string[];
  scriptName?: string;
  /** No later script will run in this session, so there is no use in saving files or leaving jobs for one. */
  isLast?: boolean;
}

export type Ending = Pick<RunResult, "exitCode" | "timedOut" | "attachments" | "calls" | "stillRunning">;

/** What a script needs of its session. */
export interface SessionParts {
  readonly engine: Engine;
  readonly workspace: Workspace;
  readonly durable: DurableFiles | undefined;
  /** Starts the work once the session's earlier scripts have had their turn. */
  inOrder(work: () => Promise<number>): Promise<number>;
}

const internalErrorCode = 70;
const storeErrorCode = 74;
/** How long the end of a job waits for the store. */
const jobSaveMs = 30_000;

/** One script, from the arrival of its call to the answer, and on to the end of any jobs that it leaves. */
export class Execution {
  private readonly session: SessionParts;
  private readonly request: ShellRequest;
  private readonly script: string;
  private readonly terminal: Terminal;
  private readonly options: ScriptOptions;
  private readonly run: Run;
  /** The same run, where the session can have jobs. */
  private readonly jobs: JobRun | undefined;
  private readonly startedAt = now();
  private hasStarted = false;

  constructor(
    session: SessionParts,
    scope: RequestScope,
    request: ShellRequest,
    { script, terminal, options }: { script: string; terminal: Terminal; options: ScriptOptions },
  ) {
    const { engine, workspace, durable } = session;
    this.session = session;
    this.request = request;
    this.script = script;
    this.terminal = terminal;
    this.options = options;
    if (allowsJobs(engine.config) || workspace.jobs.jobs.length > 0) {
      this.jobs = new JobRun(engine, scope, request, {
        script,
        workspace,
        waitsForJobs: options.waitsForJobs ?? options.isLast ?? false,
        saveSoon: () => durable?.saveSoon(this.run),
        saveAtEnd: (status, isLast) => this.saveJob(status, isLast),
      });
    }
    this.run = this.jobs ?? new Run(engine, scope, request);
  }

  async answer(): Promise<Ending> {
    const { run, jobs, request, terminal } = this;
    const { durable, workspace } = this.session;
    const { context } = run;
    const ending = await request.follow(
      run.script,
      () => this.start(),
      () => this.hasStarted,
    );
    let exitCode = ending instanceof Stop ? ending.exitCode : ending;
    if (!this.hasStarted && run.script.stopped?.kind === "timeout") {
      const cause = durable?.isLoading(run)
        ? "the store did not answer"
        : "an earlier call of this session had not ended";
      notify(context, `nothing was run: ${cause}`);
    }
    jobs?.leaveJobs();
    const ownJobs = jobs?.ownJobs.wereLeft ? jobs.ownJobs : undefined;
    const isJob = jobs?.hasBecomeJob === true;
    const stopped = isJob ? undefined : run.script.stopped;
    const entries = isJob ? [] : (ownJobs?.takeEntries() ?? context.record.entries);
    const asking = jobs?.request.finishAsking();
    if (asking) await asking;
    if (!ownJobs) run.close();
    // A write is stored before its call is answered, or the answer says otherwise.
    if (durable) {
      const leftMs = (jobs?.request.clock ?? run.budget).remainingMs + request.windDownMs / 4;
      if (!(await durable.saved(run, leftMs))) exitCode ||= storeErrorCode;
    }
    const save = this.options.isLast ? undefined : (record: string) => workspace.outputs.saveCalls(record);
    const told = jobs?.request.close(context);
    for (const notice of context.notices) terminal.note(notice);
    context.notices.clear();
    if (context.piped.size > 0 && terminal.showsFailedFilter) {
      const { pipedShapes } = await import("../../tools/commands/seen-shapes.js");
      for (const line of pipedShapes(context)) terminal.note(line);
    }
    const conclusion = await run.conclusion(terminal.isCut, save, { stopped, entries });
    if (conclusion || told?.news) terminal.conclude([conclusion, told?.news].filter(Boolean).join("\n"));
    if (ownJobs) void ownJobs.ended().then(() => this.close(ownJobs.scriptStatus ?? exitCode));
    else this.audit(exitCode);
    return {
      exitCode,
      timedOut: stopped?.kind === "timeout",
      attachments: context.attachments.splice(0),
      calls: recordedCalls(isJob ? context.record.entries : entries).concat(told?.calls ?? []),
      ...((isJob || stopped === waitCutOff) && { stillRunning: true }),
    };
  }

  private get shell(): Branch {
    return this.options.branch ?? this.session.workspace;
  }

  /** Runs the script in its turn, until it ends or becomes a job. */
  private start(): Promise<number> {
    return this.options.branch ? this.inTurn() : this.session.inOrder(() => this.inTurn());
  }

  private async inTurn(): Promise<number> {
    const { run, jobs } = this;
    const { durable } = this.session;
    // An app that aborts right after calling `run` expects that nothing has started.
    if (this.request.signal) await undefined;
    if (durable && !run.script.stopped && !(await durable.load(run))) return storeErrorCode;
    if (run.script.stopped) return run.script.stopped.exitCode;
    this.hasStarted = true;
    const work = this.runScript();
    const status = await (jobs?.follow(this.shell.interpreter, work) ?? work);
    jobs?.leaveJobs();
    if (!jobs?.ownJobs.wereLeft) this.closeHostFiles();
    durable?.startSaving(run);
    return status;
  }

  private async runScript(): Promise<number> {
    const { run, jobs: host } = this;
    const { out, err } = this.terminal;
    const { input: stdin, args, scriptName } = this.options;
    const streams = { stdin, stdout: host?.routed(out, false) ?? out, stderr: host?.routed(err, true) ?? err };
    const options = { budget: run.script, ...streams, commands: run, host, args, scriptName };
    try {
      return await this.shell.interpreter.run(this.script, options);
    } catch (error) {
      notify(run.context, internalError(error));
      return internalErrorCode;
    }
  }

  private closeHostFiles(): void {
    const { budget, context } = this.run;
    for (const line of this.shell.view.endRun?.(budget) ?? []) notify(context, line);
  }

  private async saveJob(status: number, isLast: boolean): Promise<number> {
    const { durable } = this.session;
    if (isLast) this.closeHostFiles();
    durable?.startSaving(this.run);
    return !durable || (await durable.saved(this.run, jobSaveMs)) ? status : status || storeErrorCode;
  }

  private close(exitCode: number): void {
    // If two jobs end together, each sees the other as still running, so `saveJob` has not done this.
    this.closeHostFiles();
    this.run.close();
    this.audit(exitCode);
  }

  private audit(exitCode: number): void {
    const { script, run } = this;
    const { gate, config } = this.session.engine;
    gate.trail?.(run.context.scope.caller, {
      event: "run",
      run_id: run.context.record.runId,
      tool: "shell",
      decision: "allowed",
      outcome: outcomeOf(exitCode, run.script.stopped),
      exit_code: exitCode,
      duration_ms: Math.round(now() - this.startedAt),
      input_chars: script.length,
      output_chars: this.terminal.size + (this.jobs?.jobOutputChars ?? 0),
      ...(config.audit?.includeScripts && { script }),
    });
  }
}

function outcomeOf(exitCode: number, stopped: Stop | undefined): Outcome {
  if (stopped?.kind === "timeout" || stopped?.kind === "cancelled") return stopped.kind;
  return exitCode === 0 || stopped === waitCutOff ? "ok" : "error";
}
