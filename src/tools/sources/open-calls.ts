import type { SourceCallOptions } from "../protocol/source.js";

/** Servers often go on with a cancelled call. For this long, a question may still come from it. */
const lingerMs = 60_000;
const declined = "a server's question was declined, since it could have been for another session. Try again later.";

type CallOwner = Pick<SourceCallOptions, "session" | "subject">;
type OpenCall = CallOwner & Pick<SourceCallOptions, "onQuestion" | "onNotice">;

/** Whose calls a connection is serving. The older protocol does not say which of them a question belongs to. */
export class OpenCalls {
  /** Oldest first. */
  private readonly waiting = new Set<OpenCall>();
  private readonly abandoned = new Set<CallOwner>();

  /** Gives the function to call when the request ends. */
  enter(caller: SourceCallOptions): (mayStillRun: boolean) => void {
    const { session, subject, onQuestion, onNotice } = caller;
    const entry = { session, subject, onQuestion, onNotice };
    this.waiting.add(entry);
    return (mayStillRun) => {
      this.waiting.delete(entry);
      if (mayStillRun) this.linger({ session, subject });
    };
  }

  /**
   * The call whose user should get a server's question. Calls of one session take turns. If several sessions have calls
   * open, no one is asked, since a wrong guess could show one user another's data.
   */
  toAsk(): OpenCall | undefined {
    const calls = [...this.waiting];
    const caller = calls.find(({ onQuestion }) => onQuestion);
    if (!caller) return undefined;
    const isOther = ({ session, subject }: CallOwner): boolean =>
      session !== caller.session || subject !== caller.subject;
    if ([...calls, ...this.abandoned].some(isOther)) {
      for (const { onNotice } of calls) onNotice?.(declined);
      return undefined;
    }
    this.waiting.delete(caller);
    this.waiting.add(caller);
    return caller;
  }

  private linger(owner: CallOwner): void {
    this.abandoned.add(owner);
    setTimeout(() => this.abandoned.delete(owner), lingerMs).unref();
  }
}
