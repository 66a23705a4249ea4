import { messageOf, ShellError } from "../../runtime/errors.js";
import { now } from "../../runtime/scheduler.js";
import { retireAfterTask, serveTasks } from "../../runtime/workers.js";
import type { JqHost } from "./host.js";
import { JqMachine } from "./machine.js";
import type { JqRequest, JqTask, Message } from "./remote.js";

/** Output is sent at least this often, if jq goes on writing. */
const flushMs = 10;
/** Past this many writes, only one in so many looks at the clock. */
const writesPerLook = 64;
const abortedCode = 134;

let idle: JqMachine | undefined;

serveTasks<JqTask, number, Message>(({ module, job, times, answer, chunk, maxIdleMemory }, send) => {
  const leftOver = idle?.heapSize ?? 0;
  const machine = idle ?? new JqMachine(module);
  idle = undefined;
  let lastFlush = now();
  let writes = 0;
  const ask = (question?: JqRequest): number => {
    send({ stdout: machine.stdout.take().slice(), stderr: machine.stderr.take().slice(), question });
    lastFlush = now();
    writes = 0;
    return answer[0] as number;
  };
  const host: JqHost = {
    stat: (path) => ask(["stat", path]),
    open: (descriptor, path) => ask(["open", descriptor, path]),
    read: (descriptor, index) => chunk.slice(0, ask(["read", descriptor, index])),
    now: (index) => times[index] ?? Date.now(),
    reserve: (size) => ask(["reserve", size, leftOver]),
    pause() {},
    wrote(full) {
      const looks = ++writes < writesPerLook || writes % writesPerLook === 0;
      if (full || (looks && now() - lastFlush > flushMs)) ask();
    },
  };
  try {
    if (leftOver > 0) host.reserve(0);
    const code = machine.run(job, host);
    if (machine.heapSize <= maxIdleMemory) idle = machine;
    ask();
    return code;
  } catch (error) {
    ask();
    const failure = describe(error);
    send({ stdout: new Uint8Array(), stderr: new TextEncoder().encode(failure.report("jq")), question: undefined });
    return failure.exitCode;
  } finally {
    if (!idle) retireAfterTask();
  }
});

function describe(error: unknown): ShellError {
  if (error instanceof ShellError) return error;
  const reason = error instanceof RangeError ? "the program or its data is nested too deeply" : messageOf(error);
  return new ShellError(`error: ${reason}`, {
    exitCode: abortedCode,
    hint: "jq stopped here; its output is incomplete.",
  });
}
