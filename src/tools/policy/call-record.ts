import { charBoundary } from "../../bash/text/text.js";

const maxNamed = 5;
const maxArgumentChars = 80;

interface SentCall {
  tool: string;
  args: Record<string, unknown>;
}

/** Which of a run's tool calls finished and which may have run, for the reader of a run that was stopped. */
export class CallRecord {
  private readonly finished = new Map<string, number>();
  private readonly unanswered = new Set<SentCall>();

  sent(tool: string, args: Record<string, unknown>): SentCall {
    const call = { tool, args };
    this.unanswered.add(call);
    return call;
  }

  /** The call is known not to have reached its source. */
  withdraw(call: SentCall): void {
    this.unanswered.delete(call);
  }

  finish(call: SentCall, failed: boolean): void {
    this.unanswered.delete(call);
    const label = failed ? `${call.tool} (error)` : call.tool;
    this.finished.set(label, (this.finished.get(label) ?? 0) + 1);
  }

  /** Empty if no call was sent. */
  summary(): string {
    if (this.finished.size + this.unanswered.size === 0) return "";
    const finished = [...this.finished].map(([label, count]) => (count > 1 ? `${label} x${count}` : label));
    const unknown = [...this.unanswered].map(({ tool, args }) => `${tool} ${clipped(JSON.stringify(args))}`);
    const sentences = [`Tool calls finished: ${finished.length > 0 ? shortList(finished) : "none"}.`];
    if (unknown.length > 0) sentences.push(`Outcome unknown, so check before repeating: ${shortList(unknown)}.`);
    return sentences.join(" ");
  }
}

export function shortList(items: readonly string[], max = maxNamed): string {
  return items.slice(0, max).join(", ") + (items.length > max ? ` and ${items.length - max} more` : "");
}

function clipped(text: string): string {
  return text.length > maxArgumentChars ? `${text.slice(0, charBoundary(text, maxArgumentChars))}…` : text;
}
