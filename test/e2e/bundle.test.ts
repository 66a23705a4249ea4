import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { utilityNames } from "../../src/bash/utilities/index.js";

const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });

test("every chunk of the build loads", () => {
  // Loading the command line's own chunk would run it.
  const script = `for (const name of fs.readdirSync("dist/chunks")) {
    if (name.endsWith(".js") && !name.startsWith("main")) await import("./dist/chunks/" + name);
  }
  console.log("loaded");`;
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
