import type { JobTable } from "./table.js";

const maxForSession = 16;
const maxForCaller = 100;
/** An ended job is kept until an answer reports it, so a job that starts jobs in a loop could fill the memory. */
const maxUnreported = 100;

/** One job's place among those that may run at once. */
export interface JobSlot {
  readonly table: JobTable;
  /** Callers without a name count as one. */
  readonly subject: string | undefined;
  /** Set once it has outlived its call. */
  ended?: Promise<void>;
}

/** Bounds the running jobs of each session and each caller. */
export class JobSlots {
  private readonly taken = new Set<JobSlot>();

  /** Gives the cause if there is no room. */
  take(slot: JobSlot): string | undefined {
    const count = (key: "table" | "subject"): number =>
      [...this.taken].filter((each) => each[key] === slot[key]).length;
    if (slot.table.closedBy) return "this session has ended";
    if (count("table") >= maxForSession) return `a session may run ${maxForSession} jobs at once`;
    if (count("subject") >= maxForCaller) return `a caller may run ${maxForCaller} jobs at once`;
    const unreported = slot.table.jobs.filter(({ running, record }) => !running && !record.isTold);
    if (unreported.length >= maxUnreported) return `${maxUnreported} jobs have ended since the session's last call`;
    this.taken.add(slot);
    return undefined;
  }

  release(slot: JobSlot): void {
    this.taken.delete(slot);
  }

  /** Settles when the jobs that now run have ended, and their files are saved. */
  ended(): Promise<unknown> {
    return Promise.all([...this.taken].map(({ ended }) => ended));
  }
}
