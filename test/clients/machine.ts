// A throwaway home with a project in it, where a real client and the built mcpsh run.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { safeNames, toolNameRule } from "../../src/interfaces/adapters/names.js";
import { write } from "../config/support.js";
import { scratch } from "../sources/support.js";
import { scriptedModel } from "./model.js";

export class Machine {
  home = scratch();
  project = join(this.home, "project");
  log = join(this.home, "calls.log");
  env = { PATH: process.env.PATH, HOME: this.home };

  constructor(client) {
    this.client = client;
    mkdirSync(this.project);
  }

  /** A server's command and arguments. Its calls are logged under the label. */
  db(label = "db") {
    return { command: process.execPath, args: [resolve("test/clients/fixtures/db-server.mjs"), this.log, label] };
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) write(name, content, this.home);
  }

  async run([command, ...args], env, folder = "project") {
    const cwd = join(this.home, folder);
    mkdirSync(cwd, { recursive: true });
    const options = { cwd, env: { ...this.env, PWD: cwd, ...env }, timeout: 120_000 };
    const running = promisify(execFile)(command, args, options);
    running.child.stdin.end();
    return (await running).stdout;
  }

  mcpsh(...args) {
    return this.run([process.execPath, resolve("dist/cli/main.js"), ...args]);
  }

  /** Tries the tool as a model would: by its own function if that is offered, else in the shell. */
  step(wanted, isThroughMcpsh) {
    const [server, tool] = wanted.includes(" ") ? wanted.split(" ") : ["db", wanted];
    const command = `mcp_${server}_${tool}`;
    return (request) => {
      const own = { ...this.client.functionOf(server, tool), args: {} };
      if (!isThroughMcpsh) return own;
      // A direct function with a dot in its name is listed under a safe one.
      const listed = safeNames([command], toolNameRule).get(command);
      const passedOn = { ...this.client.functionOf("mcpsh", listed), args: {} };
      const { tools } = JSON.parse(request);
      return JSON.stringify(tools).includes(`"${passedOn.name}"`)
        ? passedOn
        : { ...this.client.functionOf("mcpsh", "shell"), args: { command } };
    };
  }

  /** One turn of the client. Gives what the model was sent, and the calls that reached a server. */
  async turn(steps, { prompt = "go", flags = [], folder } = {}) {
    writeFileSync(this.log, "");
    const model = await scriptedModel(steps);
    try {
      await this.run([...this.client.command(model.url, prompt), ...flags], this.client.env(model.url), folder);
    } finally {
      model.close();
    }
    assert.equal(model.requests.length, steps.length + 1, "the client went through every step");
    return { requests: model.requests, ran: readFileSync(this.log, "utf8").split("\n").filter(Boolean) };
  }
}

/**
 * Runs each case with the servers connected directly, and again after `init --apply`. Of the tools in `tries`,
 * those in `runs` must reach a server both times, and no other. `direct` names the servers that must not be swapped.
 */
export function testBothWays(title, client, cases) {
  const check = async ({ files, env, tries, runs, direct = [], after, ...options }) => {
    const machine = new Machine(client);
    Object.assign(machine.env, env?.(machine));
    machine.write(files(machine));
    const turn = async (isThroughMcpsh) => {
      const isSwapped = (wanted) => !direct.includes(wanted.includes(" ") ? wanted.split(" ")[0] : "db");
      const steps = tries.map((wanted) => machine.step(wanted, isThroughMcpsh && isSwapped(wanted)));
      const { ran, requests } = await machine.turn(steps, options);
      const calls = ran.map((line) => line.replace(/^db | \{.*/g, ""));
      assert.deepEqual({ isThroughMcpsh, calls }, { isThroughMcpsh, calls: runs });
      for (const call of calls) assert.ok(requests.at(-1).includes(`result of ${call.split(" ").at(-1)}`));
      return { ran, sent: requests[0] };
    };
    const before = await turn(false);
    const output = await machine.mcpsh("init", "--apply");
    assert.deepEqual(output.match(/\S+(?= stays direct)/g) ?? [], direct, output);
    const through = await turn(true);
    assert.deepEqual(through.ran, before.ran, "servers get the same roots, folder and variables");
    await after?.({ machine, direct: before.sent, through: through.sent });
  };
  // The clients spend most of a turn waiting.
  describe(title, { concurrency: 2 }, () => {
    for (const { name, ...settings } of cases) test(name, () => check(settings));
  });
}

/** The first request names the source and what it is for, holds the whole of `shell`, and no tool of the server. */
export function assertShellIsSeen({ through }) {
  assert.match(through, /Orders database/);
  assert.match(through, /Run bash, with your tools/);
  assert.doesNotMatch(through, /The query tool|widget/);
}
