import assert from "node:assert/strict";
import { test } from "node:test";
import { Budget } from "../../src/bash/runtime/budget.js";
import { Stop } from "../../src/bash/runtime/errors.js";
import { sortInTurns } from "../../src/bash/runtime/sorting.js";

const items = Array.from({ length: 20_001 }, (_, index) => ({ index, key: (index * 7919) % 101 }));
const byKey = (left: { key: number }, right: { key: number }) => left.key - right.key;

test("a long sort is stable", async () => {
  assert.deepEqual(await sortInTurns([...items], byKey, new Budget()), items.toSorted(byKey));
});

test("a long sort ends with its budget", async () => {
  const budget = new Budget();
  budget.stop(new Stop("cancelled"));
  await assert.rejects(async () => sortInTurns([...items], byKey, budget), { kind: "cancelled" });
});
