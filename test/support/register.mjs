// Lets tests run the TypeScript source: `node --import ./test/support/register.mjs FILE`.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import threads from "node:worker_threads";
import { register } from "tsx/esm/api";

register();

// The product starts its workers from dist; here they come from the source under test.
const sourceOf = (path) => String(path).replace(/\/dist\/workers\/(.*)\.js$/, "/src/$1.worker.ts");
const { existsSync } = fs;
fs.existsSync = (path) => existsSync(typeof path === "string" ? sourceOf(path) : path);
threads.Worker = class extends threads.Worker {
  constructor(url, options) {
    const source = sourceOf(url);
    if (source === String(url)) super(url, options);
    else super(source, { ...options, execArgv: ["--import", import.meta.url] });
  }
};
syncBuiltinESMExports();
