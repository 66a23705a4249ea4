import type { Context } from "../../command/context.js";
import type { Output } from "../../io/streams.js";
import type { Budget } from "../../runtime/budget.js";
import { after, each, type Maybe, repeat } from "../../runtime/maybe.js";
import { fromByteString, pieceSize } from "../../text/text.js";
import { byteBoundary } from "./byte-strings.js";

/** Gathers byte strings and writes them in pieces, so that output of any size never stalls the host. */
export class ByteWriter {
  private pending = "";
  private readonly output: Output;
  private readonly budget: Budget;

  constructor(io: Context, output: Output = io.stdout) {
    this.output = output;
    this.budget = io.budget;
  }

  /** Gives a promise, to be awaited, only now and then. */
  write(bytes: string): Maybe<void> {
    this.pending += bytes;
    return this.pending.length < pieceSize ? undefined : this.drain(pieceSize - 1);
  }

  /** Writes and flushes. */
  print(bytes: string): Maybe<void> {
    this.pending += bytes;
    return this.flush();
  }

  /** Writes what `render` makes of each item, and flushes. */
  writeEach<Item>(items: readonly Item[], render: (item: Item, index: number) => string): Maybe<void> {
    return after(
      each(items, (item, index) => this.write(render(item, index))),
      () => this.flush(),
    );
  }

  flush(): Maybe<void> {
    return this.drain(0);
  }

  private drain(keep: number): Maybe<void> {
    return repeat(() => {
      const { pending, budget } = this;
      if (pending.length <= keep) return false;
      const end = pending.length < pieceSize ? pending.length : byteBoundary(pending, pieceSize);
      this.pending = pending.slice(end);
      const written = this.output.write(fromByteString(pending.slice(0, end)), budget);
      return after(
        after(written, () => budget.tick()),
        () => true,
      );
    });
  }
}
