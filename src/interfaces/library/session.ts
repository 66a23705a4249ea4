import pLimit from "p-limit";
import { type Input, type Output, textInput } from "../../bash/io/streams.js";
import { messageOf, type Stop } from "../../bash/runtime/errors.js";
import { now } from "../../bash/runtime/scheduler.js";
import { atMost } from "../../bash/runtime/waiting.js";
import { isObject } from "../../bash/text/json.js";
import { fromBytes } from "../../bash/text/text.js";
import type { Attachment } from "../../tools/policy/access.js";
import type { Outcome } from "../../tools/policy/control.js";
import { errorResult } from "../../tools/protocol/results.js";
import type { ToolDefinition, ToolResult } from "../../tools/protocol/source.js";
import { present, toToolResult } from "./answer.js";
import { Capture } from "./capture.js";
import type { DurableFiles } from "./durable-files.js";
import type { Engine } from "./engine.js";
import { filesOf } from "./files.js";
import { Listings } from "./listings.js";
import { RequestScope } from "./request-scope.js";
import { type HostOptions, Run, windDownMs } from "./run.js";
import type { Audience, Files, RunOptions, RunResult, Session, SessionOptions, SessionState } from "./types.js";
import { Workspace } from "./workspace.js";

/** Where a script reads and writes. */
export interface Terminal {
  readonly out: Output;
  readonly err: Output;
  /** Characters written so far. */
  readonly size: number;
  /** Adds a line of ours to stderr. */
  note(line: string): void;
}

export interface ScriptOptions extends HostOptions {
  input: Input;
  args?: readonly string[];
  scriptName?: string;
}

interface Ending {
  exitCode: number;
  timedOut: boolean;
  attachments: Attachment[];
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
  private readonly inOrder = pLimit(1);

  constructor(engine: Engine, { files, state, ...audience }: SessionOptions = {}) {
    this.engine = engine;
    this.audience = audience;
    this.workspace = new Workspace(engine.limits, { ...(!state && engine.config.files), ...files }, state);
    const { fs } = this.workspace;
    const { storage } = engine;
    this.durable = storage?.DurableFiles && new storage.DurableFiles(fs, storage.store);
    this.files = this.durable?.keeping(filesOf(fs), audience.caller) ?? filesOf(fs);
    this.listings = new Listings([engine.listeners, this.workspace.skillListeners]);
  }

  /** `patienceMs` bounds the wait for sources that are still starting. */
  definitions(audience: Audience = {}, patienceMs = this.engine.timeoutMs): Promise<ToolDefinition[]> {
    return this.listings.list(this.scope(audience), patienceMs);
  }

  async instructions(audience: Audience = {}, patienceMs = this.engine.timeoutMs): Promise<string> {
    return (await import("./definitions.js")).instructionsFor(this.scope(audience), patienceMs);
  }

  onDefinitionsChange(listener: () => void): () => void {
    return this.listings.watch(listener);
  }

  snapshot(): SessionState {
    return this.workspace.snapshot();
  }

  run(script: string, options: RunOptions = {}): Promise<RunResult> {
    const { stdin = "" } = options;
    return this.capture(script, { ...options, input: textInput(typeof stdin === "string" ? stdin : fromBytes(stdin)) });
  }

  /** As `run`, with the script's own input and arguments. */
  async capture(script: string, options: ScriptOptions): Promise<RunResult> {
    const maxOutputChars = this.engine.maxOutputChars - (options.reservedChars ?? 0);
    const capture = new Capture(maxOutputChars, this.engine.limits);
    const ending = await this.execute(script, capture, options);
    return { ...(await present(capture, ending.exitCode, maxOutputChars, this.workspace.outputs)), ...ending };
  }

  async call(name: string, args: Record<string, unknown> = {}, options: HostOptions = {}): Promise<ToolResult> {
    if (!isObject(args)) return errorResult(`${name}: the arguments must be an object. Nothing was run.`);
    if (name === "shell") {
      if (typeof args.command === "string") return toToolResult(await this.run(args.command, options));
      return errorResult('shell: give the script as {"command": "..."}. Nothing was run.');
    }
    const run = new Run(this.scope(options), options);
    try {
      return await (await import("./functions.js")).callFunction(run, name, args);
    } finally {
      run.close();
    }
  }

  /** Runs a script in its turn. The clock starts now, since the caller's has. */
  async execute(script: string, terminal: Terminal, options: ScriptOptions): Promise<Ending> {
    const started = now();
    const run = new Run(this.scope(options), options);
    const exitCode = await this.interpretAndSave(run, script, terminal, options);
    for (const notice of run.notices) terminal.note(notice);
    const { stopped } = run.budget;
    if (stopped && stopped.kind !== "broken-pipe" && exitCode !== internalErrorCode)
      terminal.note(run.stopNotice(stopped));
    this.engine.gate.trail?.(run.caller, {
      event: "run",
      run_id: run.id,
      tool: "shell",
      decision: "allowed",
      outcome: outcomeOf(exitCode, stopped),
      exit_code: exitCode,
      duration_ms: Math.round(now() - started),
      input_chars: script.length,
      output_chars: terminal.size,
      ...(this.engine.config.audit?.includeScripts && { script }),
    });
    return { exitCode, timedOut: stopped?.kind === "timeout", attachments: run.attachments };
  }

  /** A write is stored before its call is answered, or the answer says otherwise. */
  private async interpretAndSave(
    run: Run,
    script: string,
    terminal: Terminal,
    options: ScriptOptions,
  ): Promise<number> {
    const exitCode = await this.interpret(run, script, terminal, options).finally(() => run.close());
    const isSaved = (await this.durable?.saved(run, windDownMs(this.engine.timeoutMs) / 4)) ?? true;
    return isSaved ? exitCode : exitCode || storeErrorCode;
  }

  private async interpret(run: Run, script: string, terminal: Terminal, options: ScriptOptions): Promise<number> {
    const { budget } = run;
    const { input: stdin, args, scriptName } = options;
    let hasStarted = false;
    const running = this.inOrder(async () => {
      if (this.durable && !budget.stopped && !(await this.durable.load(run))) return storeErrorCode;
      if (budget.stopped) return budget.stopped.exitCode;
      hasStarted = true;
      const streams = { stdin, stdout: terminal.out, stderr: terminal.err };
      try {
        return await this.workspace.interpreter.run(script, { budget, ...streams, commands: run, args, scriptName });
      } catch (error) {
        run.notify(`internal error: ${messageOf(error)}`);
        return internalErrorCode;
      } finally {
        this.durable?.startSaving(run);
      }
    });
    try {
      return await budget.race(running);
    } catch (error) {
      const { exitCode, kind } = error as Stop;
      if (!hasStarted) {
        if (kind === "timeout")
          run.notify(
            `nothing was run: ${this.durable?.isLoading(run) ? "the store did not answer" : "an earlier call of this session had not ended"}`,
          );
        return exitCode;
      }
      // The answer is due whether or not every command has unwound.
      let unwound = exitCode;
      await atMost(
        windDownMs(this.engine.timeoutMs) / 2,
        running.then((code) => (unwound = code)),
      );
      return unwound;
    }
  }

  scope(request: Audience): RequestScope {
    return new RequestScope(this.engine, this.workspace, this.audience, request);
  }
}

function outcomeOf(exitCode: number, stopped: Stop | undefined): Outcome {
  if (stopped?.kind === "timeout" || stopped?.kind === "cancelled") return stopped.kind;
  return exitCode === 0 ? "ok" : "error";
}
