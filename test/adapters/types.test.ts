import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder } from "./support/frameworks.js";

test("the adapters and examples check against the frameworks' own types", () => {
  // A copy, since TypeScript looks for packages upwards from each file.
  const copy = join(folder, ".cache/types");
  rmSync(copy, { recursive: true, force: true });
  for (const path of ["src", "templates/examples", "package.json"]) cpSync(path, join(copy, path), { recursive: true });
  rmSync(join(copy, "src/interfaces/adapters/peers.d.ts"));
  const { compilerOptions } = JSON.parse(readFileSync("tsconfig.json", "utf8"));
  const paths = { mcpsh: ["./src/index.ts"], "mcpsh/*": ["./src/interfaces/adapters/entries/*.ts"] };
  const config = {
    compilerOptions: { ...compilerOptions, rootDir: ".", paths },
    include: ["src/interfaces/adapters", "templates"],
  };
  writeFileSync(join(copy, "tsconfig.json"), JSON.stringify(config));
  const args = ["node_modules/typescript/bin/tsc", "--noEmit", "--listFiles", "-p", copy];
  const { stdout } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 24 });
  assert.match(stdout, /node_modules\/ai\/dist\/index\.d\.ts/);
  // The rest of the copy meets the frameworks' versions of our own dependencies.
  assert.deepEqual(stdout.match(/(src\/interfaces\/adapters|templates)\/\S+: error .*/g), null);
});

test("package.json exports each adapter", () => {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of readdirSync("src/interfaces/adapters/entries").map((file) => file.replace(".ts", ""))) {
    const path = `interfaces/adapters/entries/${name}`;
    assert.deepEqual(exports[`./${name}`], { types: `./dist/types/${path}.d.ts`, default: `./dist/${path}.js` });
  }
});
