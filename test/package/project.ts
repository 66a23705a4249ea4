// A user's project, outside the checkout so that it can find none of the checkout's packages.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";

const server = resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
export const env = {
  ...process.env,
  SERVER_COMMAND: JSON.stringify([process.execPath, server]),
  NEXT_TELEMETRY_DISABLED: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

export async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

const folders = [];
after(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function emptyFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "mcpsh-package-")));
  return folders.at(-1);
}

/** Holds the files of `app`, with mcpsh installed from its tarball. */
export async function projectWith(...packages) {
  const folder = emptyFolder();
  cpSync("test/package/app", folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const tarball = (await run(folder, "npm", "pack", "--silent", process.cwd())).trim();
  await run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", `./${tarball}`, ...packages);
  return folder;
}

/** Checks what `app/work.js` gives. */
export function assertAllWorked(outputs) {
  assert.deepEqual(outputs, {
    functionTool: "6\n",
    jq: "[2,4,6]\n",
    stdioServer: "Echo: hi\n",
    jqWorker: "1000000\n",
    typesWorker: "export interface Arguments {\n",
    sqlite: "42\n",
  });
}
