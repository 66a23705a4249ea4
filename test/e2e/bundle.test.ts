import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { utilityNames } from "../../src/bash/utilities/index.js";

const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });

test("every chunk of the build loads", () => {
  const chunks = readdirSync("dist/chunks").map((name) => pathToFileURL(resolve("dist/chunks", name)).href);
  const script = `for (const url of ${JSON.stringify(chunks)}) await import(url); console.log("loaded");`;
  assert.equal(node("--input-type=module", "-e", script), "loaded\n");
});

test("every utility of the build has its own help page", () => {
  const pages = node(
    "dist/cli/main.js",
    "-c",
    `for name in ${utilityNames.join(" ")}; do help $name | head -n 1; done`,
  );
  assert.deepEqual(pages.match(/(?<=^Usage: )\S+/gm), utilityNames);
});
