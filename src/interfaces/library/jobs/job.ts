import type { HostedJob } from "../../../bash/interpreter/job-host.js";
import type { JobTaints } from "../../../bash/interpreter/taint/jobs.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import type { Stop } from "../../../bash/runtime/errors.js";
import type { Callbacks, RecordedCall } from "../../../tools/policy/control.js";
import type { Attachment } from "../../../tools/protocol/source.js";
import type { JobAssignment } from "./assignments.js";
import { JobOutput, type OutputChunk } from "./output.js";

/** A job as its session stores it. Snapshots share its lists and objects, so replace those and never edit them. */
export interface JobRecord {
  number: number;
  pid: number;
  text: string;
  /** Absent while it runs. */
  status?: number;
  isLost?: boolean;
  /** Why it was stopped, and the account of its calls. While it runs, the account so far. */
  report: string;
  output?: OutputChunk[];
  /** They are stored without their data, which is in their files. */
  attachments?: Attachment[];
  /** Kept until they are copied back to the session. */
  assignments?: JobAssignment[];
  /** The digests of the values that older jobs have copied back. This job's values may replace those. */
  supersedes?: string[];
  /** Kept until an answer has reported the job's end. */
  taints?: JobTaints;
  /** An answer has said that it ended. */
  isTold?: boolean;
  /** `wait` has given its status. */
  isCollected?: boolean;
}

/** The part of a job that only the process which runs it has. */
export interface RunningJob {
  readonly budget: Budget;
  /** Settles once its record is complete. */
  readonly ended: Promise<void>;
  stop(reason: Stop): void;
  /** What it is waiting for. */
  detail(): string;
  account(): string;
}

/** A script, or a command after `nohup` or `disown`, that has outlived its call. */
export class SessionJob implements HostedJob {
  readonly record: JobRecord;
  readonly output: JobOutput;
  running: RunningJob | undefined;
  /** No answer has named it yet. */
  isNew = true;
  /** For the result of the call that collects it. */
  calls: RecordedCall[] = [];
  /** The calls that are waiting for it, and get its progress. */
  readonly followers = new Set<Callbacks>();

  constructor({ output, ...record }: JobRecord) {
    this.record = record;
    this.output = new JobOutput(output);
  }

  get number(): number {
    return this.record.number;
  }

  get pid(): number {
    return this.record.pid;
  }

  get text(): string {
    return this.record.text;
  }

  get status(): number | undefined {
    return this.record.status;
  }

  get isListed(): boolean {
    return this.status === undefined || !this.record.isCollected;
  }

  get isLostUnseen(): boolean {
    return this.record.isLost === true && !this.record.isTold;
  }

  get hasOutput(): boolean {
    return !this.output.isEmpty || Boolean(this.record.attachments?.length);
  }

  get state(): string {
    const { status, isLost } = this.record;
    return status === undefined ? "Running" : isLost ? "Lost" : status === 0 ? "Done" : `Exit ${status}`;
  }

  get detail(): string {
    return this.running?.detail() ?? "";
  }

  stored(): JobRecord {
    const { record, running, output } = this;
    return {
      ...record,
      report: running?.account() ?? record.report,
      output: output.stored(),
      attachments: record.attachments?.map((attachment) => ({ ...attachment, data: "" })),
    };
  }
}
