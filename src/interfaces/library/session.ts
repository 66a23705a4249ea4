import pLimit from "p-limit";
import { type Input, type Output, textInput } from "../../bash/io/streams.js";
import { messageOf, Stop } from "../../bash/runtime/errors.js";
import { now } from "../../bash/runtime/scheduler.js";
import { isObject } from "../../bash/text/json.js";
import { fromBytes } from "../../bash/text/text.js";
import { notify } from "../../tools/policy/call-context.js";
import type { Outcome, RecordedCall } from "../../tools/policy/control.js";
import type { Audience, RequestScope } from "../../tools/policy/request-scope.js";
import { errorResult } from "../../tools/protocol/results.js";
import type { Attachment, ToolDefinition, ToolResult } from "../../tools/protocol/source.js";
import type { StoredFiles } from "../storage/mirror.js";
import { present, toToolResult } from "./answer.js";
import { Capture } from "./capture.js";
import type { DurableFiles } from "./durable-files.js";
import type { Engine } from "./engine.js";
import { filesOf } from "./files.js";
import { Listings } from "./listings.js";
import { type HostOptions, ShellRequest } from "./request.js";
import { Run } from "./run.js";
import type { Files, RunOptions, RunResult, Session, SessionOptions, SessionState } from "./types.js";
import { Workspace } from "./workspace.js";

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

/** Another shell over the session's files. */
export type Branch = Pick<Workspace, "interpreter" | "view">;

export interface ScriptOptions extends HostOptions {
  input: Input;
  /** Runs the script there, without waiting for its turn. */
  branch?: Branch;
  args?: readonly string[];
  scriptName?: string;
  /** No later script will run in this session, so there is no use in saving files for one. */
  isLast?: boolean;
}

interface Ending {
  exitCode: number;
  timedOut: boolean;
  attachments: Attachment[];
  calls: RecordedCall[];
}

interface Snapshot extends SessionState {
  stored?: StoredFiles;
}

const internalErrorCode = 70;
const storeErrorCode = 74;

export class ShellSession implements Session {
  readonly workspace: Workspace;
  readonly files: Files;
  private readonly engine: Engine;
  private readonly audience: Audience;
  private readonly listings: Listings;
  private readonly durable: DurableFiles | undefined;
  /** What the model last read, from the session's first tool call on. */
  private recentAnswers: string[] | undefined;
  private readonly inOrder = pLimit(1);

  constructor(engine: Engine, { files, env, state, ...audience }: SessionOptions = {}) {
    this.engine = engine;
    this.audience = audience;
    const { config, withMounts } = engine;
    const given = { files: { ...(!state && config.files), ...files }, env: { ...config.env, ...env } };
    this.workspace = new Workspace({ ...given, limits: config.limits, cwd: config.startIn, withMounts }, state);
    const { fs } = this.workspace;
    const { storage } = engine;
    this.durable =
      storage?.DurableFiles && new storage.DurableFiles(fs, storage.store, (state as Snapshot | undefined)?.stored);
    this.files = this.filesFor(audience.caller);
    this.listings = new Listings([engine.pool.listeners, this.workspace.grants.listeners]);
  }

  /** `patienceMs` bounds the wait for sources that are still starting. */
  definitions(audience: Audience = {}, patienceMs = this.engine.config.timeoutMs): Promise<ToolDefinition[]> {
    return this.listings.list(this.engine, this.scope(audience), patienceMs);
  }

  async instructions(audience: Audience = {}, patienceMs = this.engine.config.timeoutMs): Promise<string> {
    return (await import("./definitions.js")).instructionsFor(this.scope(audience), this.engine.config, patienceMs);
  }

  onDefinitionsChange(listener: () => void): () => void {
    return this.listings.watch(listener);
  }

  snapshot(): SessionState {
    const stored = this.durable?.storedFiles();
    return { ...this.workspace.snapshot(), ...(stored && { stored }) };
  }

  run(script: string, options: RunOptions = {}): Promise<RunResult> {
    const { stdin = "" } = options;
    return this.capture(script, { ...options, input: textInput(typeof stdin === "string" ? stdin : fromBytes(stdin)) });
  }

  /** As `run`, with the script's own input and arguments. */
  async capture(script: string, options: ScriptOptions): Promise<RunResult> {
    const request = new ShellRequest(this.engine, options);
    const capture = new Capture(request.maxOutputChars, this.engine.config.limits);
    const ending = await this.execute(script, capture, options, request);
    if (ending.calls.length > 0) this.recentAnswers ??= [];
    if (capture.stderr.text.includes("No such file")) {
      const { missingFileNote } = await import("./missing-files.js");
      const evidence = {
        script,
        stderr: capture.stderr.text,
        recentAnswers: this.recentAnswers,
        fs: this.workspace.fs,
      };
      const note = missingFileNote(evidence, this.scope(options).view().commands);
      if (note) capture.note(note);
    }
    const answer = await present(
      capture,
      ending.exitCode,
      request.maxOutputChars,
      this.workspace.outputs,
      this.engine.config,
    );
    this.recentAnswers &&= [...this.recentAnswers.slice(-7), answer.text];
    return { ...answer, ...ending };
  }

  async call(name: string, args: Record<string, unknown> = {}, options: HostOptions = {}): Promise<ToolResult> {
    if (!isObject(args)) return errorResult(`${name}: the arguments must be an object. Nothing was run.`);
    if (name === "shell") {
      if (typeof args.command === "string")
        return toToolResult(await this.run(args.command, { ...options, maxChars: Number(args.maxChars) }));
      return errorResult('shell: give the script as {"command": "..."}. Nothing was run.');
    }
    return (await import("./direct-calls.js")).callFunction(
      this.engine,
      this.scope(options),
      this.workspace.fs,
      () => this.filesFor(options.caller ?? this.audience.caller),
      name,
      args,
      options,
    );
  }

  /** Runs a script in its turn. The clock starts now, since the caller's has. */
  async execute(
    script: string,
    terminal: Terminal,
    options: ScriptOptions,
    request = new ShellRequest(this.engine, options),
  ): Promise<Ending> {
    const started = now();
    const run = new Run(this.engine, this.scope(options), request);
    const { budget, context } = run;
    let exitCode = await this.interpret(request, run, script, terminal, options).finally(() => run.close());
    // A write is stored before its call is answered, or the answer says otherwise.
    if (this.durable && !(await this.durable.saved(run, request.windDownMs / 4))) exitCode ||= storeErrorCode;
    for (const notice of context.notices) terminal.note(notice);
    if (context.piped.size > 0 && terminal.showsFailedFilter) {
      const { pipedShapes } = await import("../../tools/commands/seen-shapes.js");
      for (const line of pipedShapes(context)) terminal.note(line);
    }
    const { stopped } = budget;
    const { outputs } = this.workspace;
    const save = options.isLast ? undefined : (text: string) => outputs.save(`${outputs.nextPath()}.calls`, text);
    const conclusion = await run.conclusion(terminal.isCut, save);
    if (conclusion) terminal.conclude(conclusion);
    this.engine.gate.trail?.(context.scope.caller, {
      event: "run",
      run_id: context.record.runId,
      tool: "shell",
      decision: "allowed",
      outcome: outcomeOf(exitCode, stopped),
      exit_code: exitCode,
      duration_ms: Math.round(now() - started),
      input_chars: script.length,
      output_chars: terminal.size,
      ...(this.engine.config.audit?.includeScripts && { script }),
    });
    return {
      exitCode,
      timedOut: stopped?.kind === "timeout",
      attachments: context.attachments,
      calls: context.record.calls,
    };
  }

  /** A request's audience, laid over the session's. */
  scope({ caller, sources, toolMode }: Audience): RequestScope {
    const own = this.audience;
    return this.engine.scopeFor(this.workspace.grants, {
      caller: caller ?? own.caller,
      sources: sources?.filter((name) => own.sources?.includes(name) ?? true) ?? own.sources,
      toolMode: toolMode ?? own.toolMode,
    });
  }

  private filesFor(caller: Audience["caller"]): Files {
    const files = filesOf(this.workspace.view);
    return this.durable?.keeping(files, caller) ?? files;
  }

  private async interpret(
    request: ShellRequest,
    run: Run,
    script: string,
    terminal: Terminal,
    options: ScriptOptions,
  ): Promise<number> {
    const { budget, context } = run;
    const { input: stdin, args, scriptName, branch } = options;
    let hasStarted = false;
    const inTurn = async (): Promise<number> => {
      if (this.durable && !budget.stopped && !(await this.durable.load(run))) return storeErrorCode;
      if (budget.stopped) return budget.stopped.exitCode;
      hasStarted = true;
      const { interpreter, view } = branch ?? this.workspace;
      const streams = { stdin, stdout: terminal.out, stderr: terminal.err };
      try {
        return await interpreter.run(script, { budget, ...streams, commands: run, args, scriptName });
      } catch (error) {
        notify(context, `internal error: ${messageOf(error)}`);
        return internalErrorCode;
      } finally {
        for (const line of view.endRun?.(budget) ?? []) notify(context, line);
        this.durable?.startSaving(run);
      }
    };
    const ending = await request.follow(
      run,
      () => (branch ? inTurn() : this.inOrder(inTurn)),
      () => hasStarted,
    );
    if (!hasStarted && budget.stopped?.kind === "timeout") {
      const isLoading = this.durable?.isLoading(run);
      notify(
        context,
        `nothing was run: ${isLoading ? "the store did not answer" : "an earlier call of this session had not ended"}`,
      );
    }
    return ending instanceof Stop ? ending.exitCode : ending;
  }
}

function outcomeOf(exitCode: number, stopped: Stop | undefined): Outcome {
  if (stopped?.kind === "timeout" || stopped?.kind === "cancelled") return stopped.kind;
  return exitCode === 0 ? "ok" : "error";
}
