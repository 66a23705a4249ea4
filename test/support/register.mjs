// Lets tests run the TypeScript source: `node --import ./test/support/register.mjs FILE`.
import { syncBuiltinESMExports } from "node:module";
import threads from "node:worker_threads";
import { register } from "tsx/esm/api";

register();

// The product starts its workers from dist; here they come from the source under test.
threads.Worker = class extends threads.Worker {
  constructor(url, options) {
    const source = String(url).replace(/\/dist\/workers\/(.*)\.js$/, "/src/$1.worker.ts");
    if (source === String(url)) super(url, options);
    else super(source, { ...options, execArgv: ["--import", import.meta.url] });
  }
};
syncBuiltinESMExports();
