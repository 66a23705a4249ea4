// A model on loopback that speaks OpenAI's two APIs and Anthropic's, and refuses what their documentation rules out.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export interface Request {
  /** Without the prefix that the Claude Agent SDK adds. */
  tools: { name: string; description: string; schema: object }[];
  /** As JSON. */
  results: string[];
  body: unknown;
}

/** A call, or the final text. */
export type Step = (request: Request) => [name: string, input: unknown] | string;

const prefix = "mcp__mcpsh__";

function toolsIn({ tools = [] }) {
  return tools.map((entry) => {
    const { name, description, parameters, input_schema, strict } = entry.function ?? entry;
    const schema = parameters ?? input_schema;
    assert.match(name, /^[\w-]{1,64}$/);
    assert.equal(schema.type, "object");
    for (const keyword of ["anyOf", "oneOf", "allOf"]) assert.ok(!(keyword in schema), `${name} has ${keyword}`);
    for (const key of Object.keys(schema.properties)) assert.match(key, /^[\w.-]{1,64}$/);
    // Responses is strict unless told otherwise.
    assert.ok(parameters && !entry.function ? strict === false : !strict, `${name} is strict`);
    return { name: name.replace(prefix, ""), description, schema };
  });
}

function resultsIn({ messages, input }) {
  return (messages ?? input)
    .flatMap((item) => [item, ...(Array.isArray(item.content) ? item.content : [])])
    .filter(({ role, type }) => role === "tool" || type === "tool_result" || type === "function_call_output")
    .map((result) => JSON.stringify(result));
}

function chat(id, { name, input, text }) {
  const tool_calls = name && [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }];
  const message = { role: "assistant", content: text ?? null, tool_calls };
  return { id, choices: [{ index: 0, finish_reason: name ? "tool_calls" : "stop", message }] };
}

function responses(id, { name, input, text }) {
  const item = name
    ? { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
  return { id, object: "response", status: "completed", output: [{ id, status: "completed", ...item }] };
}

function messages(id, { name, input, text }) {
  const content = [name ? { type: "tool_use", id, name, input } : { type: "text", text }];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return { id, type: "message", role: "assistant", content, stop_reason: name ? "tool_use" : "end_turn", usage };
}

function streamed({ content: [block], stop_reason, ...message }) {
  const [empty, delta] = block.name
    ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
    : [{ text: "" }, { type: "text_delta", text: block.text }];
  const events = [
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage: message.usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

const apis = { completions: chat, responses, messages };

export async function scriptedModel() {
  const model = { url: "", steps: [] as Step[], requests: [] as Request[], faults: [] as unknown[], close() {} };
  const server = createServer(async (request, response) => {
    const api = apis[request.url.split("?")[0].split("/").at(-1)];
    if (!api) return void response.writeHead(404).end();
    try {
      const body = await json(request);
      const seen = { tools: toolsIn(body), results: resultsIn(body), body };
      // A request without tools is a framework's own, such as for a title.
      const move = body.thread || seen.tools.length > 0 ? model.steps[model.requests.push(seen) - 1](seen) : "aside";
      const usedPrefix = body.tools?.[0]?.name?.startsWith(prefix) ? prefix : "";
      const turn = typeof move === "string" ? { text: move } : { name: usedPrefix + move[0], input: move[1] };
      const answer = api(`call_${model.requests.length}`, turn);
      response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
      response.end(body.stream ? streamed(answer) : JSON.stringify(answer));
    } catch (error) {
      model.faults.push(error);
      response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}`;
  model.close = () => server.close().closeAllConnections();
  return model;
}

/** The whole environment for a framework. As the proxy, the model refuses any request that is meant for another host. */
export function environmentFor(url: string, home: string) {
  return {
    PATH: process.env.PATH,
    HOME: home,
    MCPSH_HOME: home,
    OPENAI_API_KEY: "none",
    OPENAI_BASE_URL: url,
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    ANTHROPIC_API_KEY: "none",
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    MASTRA_TELEMETRY_DISABLED: "1",
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1",
  };
}
