// Model-written scripts of the kind that agents send, with the answers of bash 5.2, coreutils 9.1, gawk 5.4 and jq 1.8.2.
import { readFileSync } from "node:fs";
import { testCases } from "../support/cases.js";

const lines = readFileSync(new URL("everyday-scripts.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

testCases(
  "everyday scripts",
  lines
    .map((line) => JSON.parse(line))
    .map(({ id, script, stdout, exit }) => ({ name: id, script, stdout, status: exit })),
);
