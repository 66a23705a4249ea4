import pLimit from "p-limit";
import type { Context } from "../../../bash/command/context.js";
import { Budget } from "../../../bash/runtime/budget.js";
import { Stop } from "../../../bash/runtime/errors.js";
import { toBytes } from "../../../bash/text/text.js";
import { attach, type CallContext } from "../../../tools/policy/call-context.js";
import type { Callbacks, RecordedCall } from "../../../tools/policy/control.js";
import type { ShellRequest } from "../request.js";
import type { Workspace } from "../workspace.js";
import type { SessionJob } from "./job.js";
import { jobNotices } from "./notices.js";
import { type OutputChunk, printChunks } from "./output.js";
import type { Asker } from "./table.js";

/** As bash gives for a command that is sent to the background. */
export const stillRunningCode = 148;

/** Ends a script whose `wait` has had all the time that the call allows. */
export const waitCutOff = new Stop("killed", "wait", stillRunningCode);

/** What one call does with the session's jobs: it waits for them, asks their questions, and reports on them. */
export class JobRequest implements Asker {
  readonly callbacks: Callbacks;
  readonly clock: Budget;
  readonly pending = new Set<SessionJob>();
  readonly collected = new Set<SessionJob>();
  canAsk: boolean;
  /** Its script has ended or become a job. */
  isOver = false;
  /** How many `wait` commands are waiting. */
  waits = 0;
  private readonly request: ShellRequest;
  private readonly workspace: Workspace;
  private readonly run: Budget;
  private readonly cutOff: () => void;
  private readonly taken: [SessionJob, OutputChunk[]][] = [];
  private inTurn: ReturnType<typeof pLimit> | undefined;
  private lastQuestion: Promise<unknown> | undefined;

  constructor(request: ShellRequest, workspace: Workspace, run: Budget, cutOff: () => void) {
    this.cutOff = cutOff;
    this.request = request;
    this.workspace = workspace;
    this.run = run;
    this.callbacks = request.callbacks;
    this.canAsk = Boolean(this.callbacks.onApproval ?? this.callbacks.onQuestion);
    this.clock = new Budget(request.timeLeftMs);
    request.signal?.addEventListener("abort", this.cancel);
  }

  attend<T>(ask: () => Promise<T>): Promise<T> {
    this.inTurn ??= pLimit(1);
    const answer = this.inTurn(ask);
    this.lastQuestion = Promise.allSettled([answer, this.clock.offTheClock(answer), this.run.offTheClock(answer)]);
    return answer;
  }

  async wait(jobs: readonly SessionJob[], io: Context, isAny: boolean): Promise<SessionJob[]> {
    const table = this.workspace.jobs;
    // Output that went into a pipe or a variable would be lost if the call ended first.
    const streams = io.descriptors[1]?.output?.isShown === true;
    const ended = new Set<SessionJob>();
    this.waits++;
    for (const job of jobs) job.followers.add(this.callbacks);
    try {
      while (ended.size < (isAny ? 1 : jobs.length)) {
        const change = table.nextChange();
        // One job at a time, so that their outputs do not mingle.
        const job = jobs.find((each) => (isAny ? !each.running : !ended.has(each)));
        const hasEnded = job !== undefined && !job.running;
        if (hasEnded) this.collect(job, ended);
        if (job && (hasEnded || streams)) await this.print(job, io);
        if (hasEnded) continue;
        if (!this.isOver) this.askWaiting();
        if (!this.isOver && !this.canAsk && jobs.some((each) => table.isAsking(each))) this.cutOff();
        await io.budget.idle(change);
      }
      return [...ended];
    } finally {
      this.waits--;
      for (const job of jobs) {
        job.followers.delete(this.callbacks);
        if (job.running) this.pending.add(job);
      }
    }
  }

  /** Call it before answering. It asks the jobs' waiting questions, and gives a promise of the last answer. */
  finishAsking(): Promise<unknown> | undefined {
    this.askWaiting();
    return this.lastQuestion;
  }

  /** The lines about jobs, and the calls of those collected, whose attachments go to `context`. */
  close(context: Pick<CallContext, "attachments" | "notices">): { news: string; calls: RecordedCall[] } {
    const { request, workspace } = this;
    request.signal?.removeEventListener("abort", this.cancel);
    this.clock.close();
    if (request.signal?.aborted) {
      // Nobody reads the answer to a cancelled call.
      for (const [job, chunks] of this.taken.reverse()) job.output.putBack(chunks);
      return { news: "", calls: [] };
    }
    if (workspace.jobs.jobs.length === 0) return { news: "", calls: [] };
    for (const { record } of this.collected) {
      const { attachments = [] } = record;
      record.attachments = undefined;
      for (const attachment of attachments) {
        const file = workspace.view.find(attachment.path)?.type === "file" && attachment.path;
        const data =
          attachment.data || (file && Buffer.from(toBytes(workspace.view.readFile(file))).toString("base64"));
        if (data) attach(context, { ...attachment, data });
      }
    }
    const news = jobNotices(workspace.jobs, workspace.outputs, request.maxOutputChars / 2, this);
    this.taken.length = 0;
    return { news, calls: [...this.collected].flatMap((job) => job.calls.splice(0)) };
  }

  private readonly cancel = (): void => this.clock.stop(new Stop("cancelled"));

  private collect(job: SessionJob, ended: Set<SessionJob>): void {
    ended.add(job);
    // When the waiter is itself a job, there is no answer to report this in.
    if (this.isOver) job.record.isCollected = true;
    else this.collected.add(job);
  }

  private print(job: SessionJob, io: Context): Promise<void> {
    const chunks = job.output.take();
    const failure = job.record.taints?.output;
    if (failure) io.process.fail(failure, "");
    if (!this.isOver && chunks.length > 0) this.taken.push([job, chunks]);
    return printChunks(chunks, io);
  }

  private askWaiting(): void {
    const { questions } = this.workspace.jobs;
    if (questions.size === 0 || !this.canAsk || this.clock.stopped) return;
    for (const question of [...questions]) {
      questions.delete(question);
      question.askThrough(this);
    }
  }
}
