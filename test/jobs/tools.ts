import { setImmediate as nextTurn } from "node:timers/promises";

/** `slow` ends when the test says so. `write` takes a moment, and `log` has its ids. */
export function jobTools() {
  const calls: { signal: AbortSignal; finish(value?: unknown): void; progress(progress: object): void }[] = [];
  const log: string[] = [];
  const slow = {
    name: "slow",
    execute: (_, { signal, onProgress }) =>
      new Promise((finish) => calls.push({ signal, finish, progress: onProgress })),
  };
  const write = {
    name: "write",
    inputSchema: { type: "object", properties: { id: { type: "string" } } },
    async execute({ id }) {
      log.push(id);
      if (id === "bad") throw new Error("no such record");
      return `wrote ${id}`;
    },
  };
  return { calls, log, tools: [slow, write] };
}

const { setTimeout } = globalThis;

/** By the real clock. */
export async function until(isSo: () => unknown) {
  while (!(await isSo())) await new Promise((resume) => setTimeout(resume, 5));
}

/** Timers stand still until the test lets time pass, so a deadline comes at a known point on any machine. */
export function fakeClock({ mock }) {
  const realNow = performance.now;
  let passedMs = 0;
  performance.now = () => realNow.call(performance) + passedMs;
  mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  const pass = async (seconds: number) => {
    for (let second = 0; second < seconds; second++) {
      await nextTurn();
      passedMs += 1000;
      mock.timers.tick(1000);
    }
  };
  /** Lets the call's deadline pass once `isReady`, and gives its answer. */
  const atDeadline = async (answer, isReady: () => unknown = () => true) => {
    await until(isReady);
    await pass(59);
    return answer;
  };
  return { pass, atDeadline };
}
