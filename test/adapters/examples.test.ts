import "./support/frameworks.js";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { createShell } from "../../src/index.js";
import { environmentFor, scriptedModel } from "./support/scripted-model.js";

const model = await scriptedModel();
const home = mkdtempSync(join(tmpdir(), "mcpsh-examples-"));
for (const name of Object.keys(process.env)) if (name !== "PATH") delete process.env[name];
Object.assign(process.env, environmentFor(model.url, home));
after(() => {
  model.close();
  rmSync(home, { recursive: true, force: true });
});

const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const awkward = `crm.${"very_".repeat(14)}long.find`;
const withFixedTools = ["mastra", "openai-run-tools"];
const examples = readdirSync("templates/examples")
  .map((name) => name.replace(".ts", ""))
  .filter((name) => name !== "main");

function script(...steps) {
  Object.assign(model, { requests: [], faults: [] });
  model.steps = steps.map((step) => (typeof step === "function" ? step : () => step));
}

async function converse(example, shell, ...steps) {
  script(...steps, "done");
  const { ask } = await import(`../../templates/examples/${example}.ts`);
  const answer = await ask(shell, "claude-sonnet-4-5", "Go.").catch((error) => error);
  assert.deepEqual([...model.faults, answer], ["done"]);
  return model.requests.at(-1);
}

for (const example of examples) {
  describe(example, () => {
    test("runs scripts and direct tools, and carries errors and images", async () => {
      const received = [];
      const inputSchema = {
        type: "object",
        properties: { $top: { type: "integer" }, extra: { type: "object" }, note: { type: "string", default: "x" } },
        oneOf: [
          { properties: { id: { type: "string" } }, required: ["id"] },
          { properties: { email: { type: "string" } }, required: ["email"] },
        ],
      };
      await using shell = await createShell({
        tools: [
          { name: "photo", execute: () => ({ content: [{ type: "image", mimeType: "image/png", data: png }] }) },
          { name: awkward, inputSchema, execute: (args) => `found ${received.push(args)}` },
        ],
        bashOptions: { toolList: ["photo"] },
      });
      const direct = (args) => (request) => {
        const { name, schema } = request.tools.find(({ description }) => description.includes(awkward));
        assert.notEqual(schema.properties.extra.additionalProperties, false);
        return [name, { ...args, [Object.keys(schema.properties).find((key) => key.includes("top"))]: 2 }];
      };
      const { results, body } = await converse(
        example,
        shell,
        ["shell", { command: "x=6" }],
        ["shell", { command: "echo answer $((x * 7)); exit 3" }],
        direct({ id: "007", extra: { any: null } }),
        direct({ id: "007", email: "a@b.c" }),
        ["shell", { command: "photo" }],
      );
      assert.match(results[0], /"\(no output\)/);
      assert.match(results[1], /"answer 42\\n\[exit 3\]/);
      assert.match(results[2], /"found 1/);
      assert.match(results[3], /exactly one.*Nothing was run/);
      assert.match(results[3], /Error: |"is_error":true/);
      assert.deepEqual(received, [{ id: "007", extra: { any: null }, $top: 2 }]);
      const image = /"(url|image_url)":"data:image\/png;base64,iVBOR|"type":"image","source":\{[^}]*"data":"iVBOR/;
      assert.match(JSON.stringify(body), example === "openai-run-tools" ? /image\/png not shown/ : image);
    });

    test("cancels a running tool", async () => {
      const controller = new AbortController();
      let cancelled: Promise<unknown>;
      const execute = (_, { signal }) => {
        cancelled = once(signal, "abort").then(() => signal.reason.kind);
        controller.abort();
        return cancelled;
      };
      await using shell = await createShell({ tools: [{ name: "hang", execute }], timeoutMs: 20_000 });
      script(["shell", { command: "hang" }], "went on");
      const { ask } = await import(`../../templates/examples/${example}.ts`);
      await ask(shell, "claude-sonnet-4-5", "Go.", controller.signal).catch(() => {});
      assert.equal(await cancelled, "cancelled");
      assert.equal(model.requests.length, 1);
    });

    test("reads a skill, which reveals its tools", async () => {
      await using shell = await createShell({
        tools: ["refund", "invoices"].map((name) => ({ name, execute: () => `ran ${name}` })),
        bashOptions: { toolList: ["invoices"] },
        skills: [{ slug: "billing", instructions: "Be fair.", options: { allowedToolsNames: ["refund", "invoices"] } }],
        hideToolsWithoutSkill: true,
        alwaysVisibleTools: ["shell"],
      });
      const follows = !withFixedTools.includes(example);
      const { results } = await converse(
        example,
        shell,
        ["read_skill", { slugs: ["billing"] }],
        ["shell", { command: "invoices" }],
        ...(follows ? [["refund", {}]] : []),
        ["read_skill", { slugs: [] }],
        ["shell", { command: "invoices" }],
      );
      assert.match(results.join(), follows ? /Be fair.*ran invoices.*"ran refund.*exit 12/ : /ran invoices.*exit 12/);
      const offered = model.requests.map(({ tools }) => tools.some(({ name }) => name === "refund"));
      // The Claude agent keeps a withdrawn tool in its prompt, and refuses calls to it.
      assert.deepEqual([offered[0], offered[2], offered.at(-1)], [false, follows, example === "claude-agent-sdk"]);
    });
  });
}

test("main.ts runs an example", async () => {
  const command = "list_orders | jq 'map(select(.status == \"paid\").total) | add'";
  script(["shell", { command }], ({ results }) => JSON.parse(results[0]).content);
  const hooks = ["--import", "./test/support/register.mjs", "--import", "./test/adapters/support/frameworks.ts"];
  const args = [...hooks, "templates/examples/main.ts", "openai-chat", "any", "Sum them."];
  assert.equal((await promisify(execFile)(process.execPath, args)).stdout, "42\n\n");
});
