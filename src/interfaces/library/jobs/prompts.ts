import type { Budget } from "../../../bash/runtime/budget.js";
import type { Callbacks } from "../../../tools/policy/control.js";
import { type Prompt, PromptQueue } from "../../../tools/policy/prompt-queue.js";
import type { Asker, JobTable, WaitingQuestion } from "./table.js";

function cannotAsk(): never {
  throw new Error("no one can be asked here");
}

/** Asks through the call that started the run while that lasts, and then through the session's later calls. */
export class JobPrompts extends PromptQueue {
  private readonly first: Asker & { readonly isOver: boolean };
  private readonly table: JobTable;
  private readonly current: { asker: Asker };

  constructor(first: JobPrompts["first"], table: JobTable, timeoutMs: number) {
    const current: JobPrompts["current"] = { asker: first };
    const { onApproval, onQuestion } = first.callbacks;
    const callbacks: Callbacks = {
      onApproval: onApproval && ((...asked) => (current.asker.callbacks.onApproval ?? cannotAsk)(...asked)),
      onQuestion: onQuestion && ((...asked) => (current.asker.callbacks.onQuestion ?? cannotAsk)(...asked)),
    };
    super(callbacks, timeoutMs);
    this.first = first;
    this.table = table;
    this.current = current;
  }

  protected override async put<T>(prompt: Prompt<T>, budget: Budget): Promise<T> {
    if (!this.first.isOver) return this.first.attend(() => super.put(prompt, budget));
    if (this.isAway) return super.put(prompt, budget);
    for (;;) {
      const answered = await this.throughNextCall(prompt, budget);
      if (answered) return answered.answer;
    }
  }

  /** Gives nothing if that call could not ask, or was cancelled: neither is the user's answer. */
  private throughNextCall<T>(prompt: Prompt<T>, budget: Budget): Promise<{ answer: T } | undefined> {
    const { questions } = this.table;
    const ask = async (asker: Asker): Promise<{ answer: T } | undefined> => {
      const promptWithin: Prompt<T> = (signal) => {
        asker.clock.throwIfStopped();
        this.current.asker = asker;
        return asker.clock.race(Promise.resolve(prompt(signal)));
      };
      try {
        return { answer: await super.put(promptWithin, budget) };
      } catch (error) {
        if (budget.stopped || this.isAway) throw error;
        asker.canAsk = false;
        return undefined;
      }
    };
    let question: WaitingQuestion;
    const asked = new Promise<{ answer: T } | undefined>((resolve) => {
      question = { budget, askThrough: (asker) => resolve(asker.attend(() => ask(asker))) };
      questions.add(question);
      this.table.announce();
    });
    return budget.race(asked, () => questions.delete(question));
  }
}
