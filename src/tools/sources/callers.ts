import type { SourceCallOptions } from "../protocol/source.js";

/** Servers often go on with a cancelled call. For this long, a question may still be from it. */
const lingerMs = 60_000;
const declined = "a server's question was declined, since it could have been for another session. Try again later.";

type Party = Pick<SourceCallOptions, "session" | "subject">;
type Asked = Party & Pick<SourceCallOptions, "onQuestion" | "onNotice">;

/** Whose calls a connection is serving. The older protocol does not say which of them a question belongs to. */
export class Callers {
  /** Oldest first. */
  private readonly waiting = new Set<Asked>();
  private readonly abandoned = new Set<Party>();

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

  /** The calls of one session take turns. Between two sessions no one is asked: a guess could show one the other's data. */
  toAsk(): Asked | undefined {
    const calls = [...this.waiting];
    const caller = calls.find(({ onQuestion }) => onQuestion);
    if (!caller) return undefined;
    const isOther = ({ session, subject }: Party): boolean => session !== caller.session || subject !== caller.subject;
    if ([...calls, ...this.abandoned].some(isOther)) {
      for (const { onNotice } of calls) onNotice?.(declined);
      return undefined;
    }
    this.waiting.delete(caller);
    this.waiting.add(caller);
    return caller;
  }

  private linger(party: Party): void {
    this.abandoned.add(party);
    setTimeout(() => this.abandoned.delete(party), lingerMs).unref();
  }
}
