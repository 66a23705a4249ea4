import assert from "node:assert/strict";
import { test } from "node:test";
import v8 from "node:v8";
import { Budget } from "../../src/bash/runtime/budget.js";
import { Stop } from "../../src/bash/runtime/errors.js";
import { FairQueue } from "../../src/bash/runtime/fair-queue.js";
import { mebi } from "../../src/bash/runtime/limits.js";
import { limitProcessMemory } from "../../src/bash/runtime/memory-gauge.js";
import { giveBack, takeSlot } from "../../src/bash/runtime/thread-slots.js";
import { createShell } from "../../src/index.js";

/** A run that ends with the test. */
function runOf(t, caller: unknown, mb = 0) {
  const budget = new Budget(30_000).onBehalfOf(caller);
  t.after(() => {
    budget.stop(new Stop("cancelled"));
    budget.close();
  });
  budget.occupy(0, mb * mebi);
  return budget;
}

const limitTo = (t, maxMb: number) =>
  t.after(limitProcessMemory({ maxMb, setting: "maxMemoryMb", wholeProcess: false }));
const stopOf = (budget: Budget) => new Promise<Stop>((resolve) => budget.onStop(resolve));

test("callers take turns, however many items one has queued", () => {
  const queue = new FairQueue<string>();
  for (const item of ["a1", "a2", "a3", "a4", "b1", "b2", "c1"]) queue.add(item[0], item);
  const order = [];
  for (let item = queue.take(); item; item = queue.take()) {
    queue.charge(item[0], 1);
    order.push(item);
  }
  assert.equal(order.join(" "), "a1 b1 c1 a2 b2 a3 a4");
});

test("a newcomer has its head start before 50 busy callers, and newcomers cannot starve them", () => {
  const queue = new FairQueue<string>(20);
  const serve = () => {
    const caller = queue.take();
    queue.charge(caller, 4);
    if (!caller.startsWith("once")) queue.add(caller, caller);
    return caller;
  };
  for (let n = 0; n < 50; n++) queue.add(`busy${n}`, `busy${n}`);
  for (let turn = 0; turn < 1000; turn++) serve();
  queue.add("light", "light");
  assert.deepEqual([serve(), serve(), serve()], ["light", "light", "light"]);
  const served = Array.from({ length: 5000 }, (_, n) => {
    queue.add(`once${n}`, `once${n}`);
    return serve();
  });
  assert.ok(served.includes("busy49"));
});

test("when memory is full, the largest run of the largest caller is stopped, and no other", async (t) => {
  limitTo(t, 100);
  const [small, lone, first, second] = [runOf(t, "a"), runOf(t, "b", 40), runOf(t, "c", 30), runOf(t, "c", 25)];
  const { message, exitCode } = first.stopped ?? (await stopOf(first));
  assert.match(message, /short of memory \(maxMemoryMb is 100\).*the largest, at about 30 MB/);
  assert.equal(exitCode, 125);
  first.close();
  await small.tick();
  await lone.tick();
  assert.deepEqual([small.stopped, lone.stopped, second.stopped], [undefined, undefined, undefined]);
});

test("when memory is short, large runs go one at a time and small ones do not wait", async (t) => {
  limitTo(t, 100);
  const [first, second, small] = [runOf(t, "a", 35), runOf(t, "b", 35), runOf(t, "c")];
  await small.sleep(50);
  const order = [];
  const pass = (name: string, budget: Budget) => Promise.resolve(budget.tick()).then(() => order.push(name));
  await Promise.all([pass("first", first), pass("second", second), pass("small", small)]);
  assert.deepEqual(order, ["small", "first", "second"]);
});

test("an app's own full heap stops no small script, and is named when it stops a large one", async (t) => {
  t.mock.method(v8, "getHeapStatistics", () => ({
    used_heap_size: 4000 * mebi,
    heap_size_limit: 4096 * mebi,
    external_memory: 0,
  }));
  const shell = await createShell();
  assert.equal((await shell.run("for ((i = 0; i < 200000; i++)); do :; done; echo ok")).text, "ok\n");
  const { text } = await shell.run("x=$(yes | head -c 30000000); echo ok");
  assert.match(text, /^mcpsh: Node's heap is nearly full \(4000 MB of 4096 MB; running calls hold about \d\d? MB/);
});

test("`maxMemoryMb` holds in the library, for as long as its shell is open", async () => {
  const script = "x=$(yes | head -c 30000000); echo ok";
  const shell = await createShell({ maxMemoryMb: 16 });
  assert.match((await shell.run(script)).text, /short of memory \(maxMemoryMb is 16\)/);
  await shell.close();
  assert.equal((await (await createShell()).run(script)).text, "ok\n");
});

/** Asks for a slot, and then sits on it as a thread does whose pipe is full. */
function blocked(budget: Budget, taken: unknown[]) {
  return takeSlot("test", budget).then((slot) => {
    slot.blockedAt = Number.NEGATIVE_INFINITY;
    budget.onStop(() => giveBack(slot));
    taken.push(slot);
  });
}

test("one caller's 600 blocked jobs take a bounded number of threads, and leave room for another caller", async (t) => {
  const [greedy, other, taken] = [runOf(t, "a"), runOf(t, "b"), []];
  for (let job = 0; job < 600; job++) blocked(greedy.child(), taken).catch(() => {});
  while (taken.length < 32) await other.sleep(10);
  await other.sleep(60);
  assert.equal(taken.length, 32);
  await blocked(other, taken);
});

test("runs that each hold some threads and need more do not wait for each other", async (t) => {
  const pipelines = Array.from({ length: 12 }, async (_, caller) => {
    const budget = runOf(t, caller);
    await Promise.all(Array.from({ length: 6 }, () => blocked(budget, [])));
    budget.stop(new Stop("cancelled"));
    return caller;
  });
  assert.equal((await Promise.all(pipelines)).length, 12);
});

test("a pipeline that needs too many threads is refused, and does not hang", async (t) => {
  const budget = runOf(t, "a");
  const stages = Array.from({ length: 33 }, () => blocked(budget, []));
  await assert.rejects(Promise.all(stages), /over 32 commands of one pipeline/);
});

test("a timeout says what the run was waiting for", async (t) => {
  const budget = new Budget(600);
  t.after(() => budget.close());
  await assert.rejects(budget.queued("memory", new Promise(() => {})), /timeout/);
  assert.match(budget.delayNote, /^It waited \d+\.\d s for memory, which other work was using/);
});

test("the fair queue reorders on a charge, and remembers charges among many idle callers", () => {
  const queue = new FairQueue<string>(10_000);
  for (const caller of ["a", "b", "c", "d"]) queue.add(caller, caller);
  queue.charge("a", 5);
  queue.remove("c", "c");
  queue.charge("heavy", 1000);
  for (let caller = 0; caller < 100; caller++) queue.charge(caller, 0);
  queue.add("heavy", "heavy");
  queue.add("new", "new");
  assert.equal(
    queue.take((item) => item === "d"),
    "d",
  );
  assert.deepEqual(
    Array.from({ length: 5 }, () => queue.take()),
    ["b", "a", "new", "heavy", undefined],
  );
  assert.equal(queue.size, 0);
});
