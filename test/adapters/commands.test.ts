import "./support/frameworks.js";
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { z } from "zod";
import { createShell } from "../../src/index.js";
import { scriptedModel } from "./support/scripted-model.js";

const adapter = (name) => import(`../../src/interfaces/adapters/entries/${name}.ts`);
const shape = { name: z.string().trim(), times: z.number() };
const schema = z.object(shape);
const [name, description, data, mimeType] = ["greet", "Say hello", "AAEC", "image/png"];

/** Each makes a tool of its framework from a function, and moves it into the shell. */
const frameworks = {
  "ai-sdk": {
    image: { picture: data },
    async move(run, extra = {}) {
      const { tool } = await import("ai");
      const toModelOutput = ({ output }) =>
        output.picture
          ? { type: "content", value: [{ type: "image-data", data: output.picture, mediaType: mimeType }] }
          : { type: "text", value: output };
      async function* execute(args, { abortSignal }) {
        yield "working";
        yield await run(args, abortSignal);
      }
      const greet = tool({ description, inputSchema: schema, execute, toModelOutput, ...extra });
      return (await adapter("ai-sdk")).asCommands({ greet });
    },
  },
  anthropic: {
    image: [{ type: "image", source: { type: "base64", media_type: mimeType, data } }],
    async move(run) {
      const { betaZodTool } = await import("@anthropic-ai/sdk/helpers/beta/zod");
      const greet = betaZodTool({
        name,
        description,
        inputSchema: schema,
        run: (args, { signal }) => run(args, signal),
      });
      return (await adapter("anthropic")).asCommands([greet]);
    },
  },
  "openai-agents": {
    image: { type: "image", image: { data: Buffer.from(data, "base64"), mediaType: mimeType } },
    async move(run, extra = {}) {
      const { tool } = await import("@openai/agents");
      const execute = (args, _, { signal }) => run(args, signal);
      return (await adapter("openai-agents")).asCommands([
        tool({ name, description, parameters: schema, execute, ...extra }),
      ]);
    },
  },
  langchain: {
    image: [{ type: "image", mimeType, data }],
    async move(run) {
      const { tool } = await import("@langchain/core/tools");
      const greet = tool((args, { signal }) => run(args, signal), { name, description, schema });
      return (await adapter("langchain")).asCommands([greet]);
    },
  },
  "claude-agent-sdk": {
    image: { content: [{ type: "image", mimeType, data }] },
    async move(run) {
      const { tool } = await import("@anthropic-ai/claude-agent-sdk");
      const greet = tool(name, description, shape, async (args, { signal }) => {
        const output = await run(args, signal);
        return output.content ? output : { content: [{ type: "text", text: output }] };
      });
      return (await adapter("claude-agent-sdk")).asCommands([greet]);
    },
  },
};

for (const [framework, { move, image }] of Object.entries(frameworks)) {
  describe(`a tool of ${framework} as a command`, () => {
    test("has flags and help, and gets what its schema makes of the arguments", async () => {
      await using shell = await createShell({ tools: await move(({ name, times }) => `hi ${name} `.repeat(times)) });
      assert.equal((await shell.run("greet --name 007 --times 1 | tr a-z A-Z")).text, "HI 007 \n");
      assert.equal((await shell.run("greet --name ' a ' --times 2")).text, "hi a hi a \n");
      assert.match((await shell.run("greet --help")).text, /Say hello.*--times/s);
      assert.equal((await shell.run("greet --name a --times x")).exitCode, 2);
    });

    test("fails when it throws", async () => {
      await using shell = await createShell({ tools: await move(() => Promise.reject(new Error("no luck"))) });
      const { exitCode, stdout } = await shell.run("greet --name a --times 1");
      assert.deepEqual([exitCode, stdout], [1, ""]);
    });

    test("gives its image", async () => {
      await using shell = await createShell({ tools: await move(() => image) });
      const { attachments } = await shell.run("greet --name a --times 1");
      assert.deepEqual(
        attachments.map((file) => [file.mimeType, file.data]),
        [[mimeType, data]],
      );
    });

    test("is cancelled with the script", async () => {
      const controller = new AbortController();
      let aborted: Promise<unknown>;
      const hang = (_, signal) => {
        aborted = once(signal, "abort").then(() => "aborted");
        controller.abort();
        return aborted;
      };
      await using shell = await createShell({ tools: await move(hang) });
      await shell.run("greet --name a --times 1", { signal: controller.signal });
      assert.equal(await aborted, "aborted");
    });
  });
}

test("moving a tool is no way round its framework's checks", async () => {
  let runs = 0;
  const run = () => `run ${++runs}`;
  const agents = frameworks["openai-agents"];
  await assert.rejects(frameworks["ai-sdk"].move(run, { needsApproval: true }), /policy\.ask/);
  await assert.rejects(agents.move(run, { inputGuardrails: [{ name: "g", run }] }), /guardrails/);
  for (const extra of [{ needsApproval: true }, { isEnabled: false }]) {
    await using shell = await createShell({ tools: await agents.move(run, extra) });
    assert.match((await shell.run("greet --name a --times 1")).text, /cannot run as a command/);
  }
  assert.equal(runs, 0);
});

test("LangChain's plain tools work in a ToolNode", async () => {
  const { ToolNode } = await import("@langchain/langgraph/prebuilt");
  const { AIMessage } = await import("@langchain/core/messages");
  await using shell = await createShell();
  const tools = await (await adapter("langchain")).shellTools(shell);
  const tool_calls = [{ id: "1", name: "shell", args: { command: "echo a; false" } }];
  const [message] = await new ToolNode(tools).invoke([new AIMessage({ content: "", tool_calls })]);
  assert.deepEqual([message.content, message.status, message.tool_call_id], ["a\n[exit 1]", "error", "1"]);
  assert.equal(await tools[0].invoke({ command: "echo b" }), "b\n");
});

test("Anthropic's plain tools work on a thread, though the definitions change", async (t) => {
  const { default: Anthropic } = await import("@anthropic-ai/sdk");
  const model = await scriptedModel();
  t.after(model.close);
  await using shell = await createShell({
    tools: [{ name: "refund", execute: () => "" }],
    bashOptions: { toolList: ["refund"], toolExclusionMode: "BlackList" },
    skills: [{ slug: "billing", instructions: "Be fair.", options: { allowedToolsNames: ["refund"] } }],
    hideToolsWithoutSkill: true,
    alwaysVisibleTools: ["shell"],
  });
  model.steps = [() => ["read_skill", { slugs: ["billing"] }], ({ results }) => results.join()];
  const { content } = await new Anthropic({ apiKey: "none", baseURL: model.url }).beta.messages.toolRunner({
    model: "any",
    max_tokens: 1,
    tools: await (await adapter("anthropic")).shellTools(shell),
    messages: [{ role: "user", content: "Go." }],
  });
  assert.match(content[0].text, /Be fair/);
});
