import { textInput } from "../../bash/io/streams.js";
import { deferred } from "../../bash/runtime/waiting.js";
import { isObject } from "../../bash/text/json.js";
import { fromBytes } from "../../bash/text/text.js";
import type { Audience } from "../../tools/policy/control.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import { errorResult, withLine } from "../../tools/protocol/results.js";
import type { ToolDefinition, ToolResult } from "../../tools/protocol/source.js";
import type { StoredFiles } from "../storage/mirror.js";
import { Capture } from "./answer/capture.js";
import { present, toToolResult } from "./answer/present.js";
import type { DurableFiles } from "./durable-files.js";
import type { Engine } from "./engine.js";
import { type Ending, Execution, type ScriptOptions, type SessionParts, type Terminal } from "./execution.js";
import { filesOf } from "./files.js";
import { Listings } from "./functions/listings.js";
import { jobNotices } from "./jobs/notices.js";
import { type HostOptions, ShellRequest } from "./request.js";
import type { Files, RunOptions, RunResult, Session, SessionOptions, SessionState } from "./types.js";
import { Workspace } from "./workspace.js";

interface Snapshot extends SessionState {
  stored?: StoredFiles;
}

export class ShellSession implements Session {
  readonly workspace: Workspace;
  readonly files: Files;
  private readonly engine: Engine;
  private readonly audience: Audience;
  private readonly listings: Listings;
  private readonly durable: DurableFiles | undefined;
  /** What the model last read, from the session's first tool call on. */
  private recentAnswers: string[] | undefined;
  private readonly parts: SessionParts;
  /** Settles when every script so far has had its turn. Absent once they all have. */
  private lastTurn: Promise<void> | undefined;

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
    this.parts = { engine, workspace: this.workspace, durable: this.durable, inOrder: (work) => this.inOrder(work) };
    this.files = this.filesFor(audience.caller);
    this.listings = new Listings([engine.pool.listeners, this.workspace.grants.listeners]);
  }

  /** `patienceMs` bounds the wait for sources that are still starting. */
  definitions(audience: Audience = {}, patienceMs = this.engine.config.timeoutMs): Promise<ToolDefinition[]> {
    return this.listings.list(this.engine, this.scope(audience), patienceMs);
  }

  async instructions(audience: Audience = {}, patienceMs = this.engine.config.timeoutMs): Promise<string> {
    return (await import("./functions/definitions.js")).instructionsFor(
      this.scope(audience),
      this.engine.config,
      patienceMs,
    );
  }

  onDefinitionsChange(listener: () => void): () => void {
    return this.listings.watch(listener);
  }

  snapshot(): SessionState {
    const stored = this.durable?.storedFiles();
    return { ...this.workspace.snapshot(), ...(stored && { stored }) };
  }

  run(script: string, options: RunOptions & HostOptions = {}): Promise<RunResult> {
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
      const { missingFileNote } = await import("./answer/missing-files.js");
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
      ending.stillRunning ? 0 : ending.exitCode,
      request.maxOutputChars,
      this.workspace.outputs,
      this.engine.config,
    );
    this.recentAnswers &&= [...this.recentAnswers.slice(-7), answer.text];
    // `{ ...answer, ...ending }` would take a fifth of a trivial command's time.
    return Object.assign(answer, ending);
  }

  async call(name: string, args: Record<string, unknown> = {}, options: HostOptions = {}): Promise<ToolResult> {
    if (!isObject(args)) return errorResult(`${name}: the arguments must be an object. Nothing was run.`);
    if (name === "shell") {
      if (typeof args.command === "string")
        return toToolResult(await this.run(args.command, { ...options, maxChars: Number(args.maxChars) }));
      return errorResult('shell: give the script as {"command": "..."}. Nothing was run.');
    }
    const result = await (await import("./functions/direct-calls.js")).callFunction(
      this.engine,
      this.scope(options),
      this.workspace.fs,
      () => this.filesFor(options.caller ?? this.audience.caller),
      name,
      args,
      options,
    );
    const { jobs, outputs } = this.workspace;
    if (jobs.jobs.length === 0 || options.signal?.aborted) return result;
    return withLine(result, jobNotices(jobs, outputs, this.engine.config.maxOutputChars / 2));
  }

  /** Runs a script in its turn. The clock starts now, since the caller's has. */
  execute(
    script: string,
    terminal: Terminal,
    options: ScriptOptions,
    request = new ShellRequest(this.engine, options),
  ): Promise<Ending> {
    return new Execution(this.parts, this.scope(options), request, { script, terminal, options }).answer();
  }

  close(): Promise<void> {
    return this.workspace.jobs.close();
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

  /** Unlike `pLimit(1)`, it starts the work at once when it can, so that a tool call is sent sooner. */
  private inOrder(work: () => Promise<number>): Promise<number> {
    const earlier = this.lastTurn;
    const { promise, resolve } = deferred();
    this.lastTurn = promise;
    const end = (): void => {
      if (this.lastTurn === promise) this.lastTurn = undefined;
      resolve();
    };
    const turn = earlier ? earlier.then(work) : work();
    turn.then(end, end);
    return turn;
  }

  private filesFor(caller: Audience["caller"]): Files {
    const files = filesOf(this.workspace.view);
    return this.durable?.keeping(files, caller) ?? files;
  }
}
