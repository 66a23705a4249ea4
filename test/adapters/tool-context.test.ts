import "./support/frameworks.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createShell, toolContextCount } from "../../src/index.js";
import { answerChat } from "../../src/interfaces/adapters/entries/openai.js";

const { AIMessage, ToolMessage } = await import("@langchain/core/messages");

const anthropic = (id, name, input, text) => [
  { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: [{ type: "text", text }] }] },
];
const shapes = {
  anthropic,
  chat: (id, name, input, content) => [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }] },
    { role: "tool", tool_call_id: id, content },
  ],
  responses: (call_id, name, input, output) => [
    { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
    { type: "function_call_output", call_id, output },
  ],
  agents: (callId, name, input, text) => [
    { type: "function_call", callId, name, arguments: JSON.stringify(input) },
    { type: "function_call_result", callId, name, status: "completed", output: { type: "text", text } },
  ],
  "ai-sdk": (toolCallId, toolName, input, value) => [
    { role: "assistant", content: [{ type: "tool-call", toolCallId, toolName, input }] },
    { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output: { type: "text", value } }] },
  ],
  langchain: (id, name, args, content) => [
    new AIMessage({ content: "", tool_calls: [{ id, name, args }] }),
    new ToolMessage({ tool_call_id: id, name, content }),
  ],
  "claude-agent-sdk": (id, name, input, text) =>
    anthropic(id, `mcp__mcpsh__${name}`, input, text).map((message) => ({ type: message.role, message })),
};

const shell = await createShell({ skills: ["a", "b", "c"].map((slug) => ({ slug, instructions: `RULE_${slug}` })) });
const steps = [];
for (const [name, input] of [
  ["read_skill", { slugs: ["a"] }],
  ["shell", { command: "seq 100000 103000" }],
  ["read_skill", { slugs: ["b"] }],
  ["read_skill", { slugs: ["missing"] }],
  ["shell", { command: "echo OLD | tr O G" }],
  ["shell", { command: "read_skill c" }],
  ["shell", { command: "echo NEW | tr N F" }],
]) {
  steps.push([name, input, (await shell.call(name, input)).content[0].text]);
}
await shell.close();
const marks = (messages) => JSON.stringify(messages).match(/RULE_.|100001|GLD|FEW/g);

for (const [framework, shape] of Object.entries(shapes)) {
  describe(framework, () => {
    // Some providers use one id for every turn.
    const messages = steps.flatMap((step) => shape("call_0", ...step));

    test("keeps the last results and the active skills, and points to saved output", () => {
      const before = JSON.stringify(messages);
      const trimmed = toolContextCount(messages, 1);
      assert.deepEqual(marks(trimmed), ["RULE_b", "RULE_c", "FEW"]);
      assert.match(JSON.stringify(trimmed[3]), /"\[Old result removed; it is saved in \/home\/workspace\/\.out\/1\]"/);
      assert.match(JSON.stringify(trimmed[3]), /call_0/);
      assert.equal(trimmed[3].constructor, messages[3].constructor);
      assert.equal(JSON.stringify(messages), before);
    });

    test("changes nothing more the second time, or when all results fit", () => {
      const trimmed = toolContextCount(messages, 0);
      assert.deepEqual(marks(trimmed), ["RULE_b", "RULE_c"]);
      assert.equal(JSON.stringify(toolContextCount(trimmed, 0)), JSON.stringify(trimmed));
      const whole = toolContextCount(messages, steps.length + 1);
      assert.notEqual(whole, messages);
      assert.deepEqual(whole, messages);
    });
  });
}

test("skills read in one turn all stay, since either may be the active one", () => {
  const [first, second] = [steps[0], steps[2]].map((step, at) => shapes.responses(`call_${at}`, ...step));
  assert.deepEqual(marks(toolContextCount([first[0], second[0], first[1], second[1]], 0)), ["RULE_a", "RULE_b"]);
});

test("the images of a Chat result go with it", async () => {
  const execute = () => ({ content: [{ type: "image", mimeType: "image/png", data: "AAEC" }] });
  await using shell = await createShell({ tools: [{ name: "photo", execute }] });
  const [call] = shapes.chat("1", "shell", { command: "photo" }, "");
  const messages = [call, ...(await answerChat(shell, call))];
  assert.match(JSON.stringify(toolContextCount(messages, 1)), /AAEC/);
  assert.doesNotMatch(JSON.stringify(toolContextCount(messages, 0)), /AAEC/);
});

test("a provider's own result stays", () => {
  const messages = [{ ...shapes["ai-sdk"]("1", "web_search", {}, "found")[1], role: "assistant" }];
  assert.deepEqual(toolContextCount(messages, 0), messages);
});

test("the count is a whole number", () => {
  for (const count of [-1, 1.5, Number.NaN, undefined]) assert.throws(() => toolContextCount([], count), RangeError);
});
