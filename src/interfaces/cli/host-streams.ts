import { type Input, type Output, PulledInput } from "../../bash/io/streams.js";
import type { Budget } from "../../bash/runtime/budget.js";
import { Stop } from "../../bash/runtime/errors.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { fromBytes, toBytes, wholeCharactersEnd } from "../../bash/text/text.js";
import type { Terminal } from "../library/execution.js";
import type { OutputStream, UserProcess } from "./cli-shell.js";

/** The user's stdout and stderr, byte for byte. */
export class HostTerminal implements Terminal {
  readonly out: Output = {
    isShown: true,
    isEnd: true,
    write: (text, budget) => this.write(this.user.stdout, text, budget),
  };
  readonly err: Output = {
    isShown: true,
    isEnd: true,
    write: (text, budget) => this.write(this.user.stderr, text, budget),
  };
  size = 0;
  readonly isCut = false;
  private readonly user: UserProcess;

  constructor(user: UserProcess) {
    this.user = user;
  }

  note(line: string): void {
    this.user.stderr.write(`${line}\n`);
  }

  conclude(text: string): void {
    this.note(text);
  }

  private write(stream: OutputStream, text: string, budget: Budget): Maybe<void> {
    this.size += text.length;
    const stopIfBroken = (error: Error | null | undefined): void => {
      if (error) budget.root.stop(new Stop("broken-pipe"));
      budget.throwIfStopped();
    };
    if (stream.write(toBytes(text))) return;
    stopIfBroken(stream.errored);
    const drained = new Promise<Error | null | undefined>((resolve) => stream.write("", resolve));
    return budget.race(drained).then(stopIfBroken);
  }
}

/** The user's stdin. It is not touched until the script reads. */
export function hostInput(user: UserProcess): Input {
  const pieces = stdinText(user);
  // A read that gave up, as with `read -t`, leaves its piece for the next.
  let next: Promise<IteratorResult<string, undefined>> | undefined;
  return new PulledInput("", async (budget) => {
    next ??= pieces.next();
    const { value } = await budget.race(next);
    next = undefined;
    return value;
  });
}

async function* stdinText(user: UserProcess): AsyncGenerator<string, undefined> {
  let held = Buffer.alloc(0);
  for (let chunk = await user.readStdin(); chunk; chunk = await user.readStdin()) {
    const bytes = Buffer.concat([held, chunk]);
    const end = wholeCharactersEnd(bytes);
    held = bytes.subarray(end);
    if (end > 0) yield fromBytes(bytes.subarray(0, end));
  }
  if (held.length > 0) yield fromBytes(held);
}
