// A scripted model behind the four streaming APIs that the real clients speak.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const event = (data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

function anthropic(call, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id, type: "message", role: "assistant", model: "m", content: [], usage };
  const block = call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
    : { type: "text_delta", text: "done" };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responses(call, id) {
  const { name, namespace, args } = call ?? {};
  const item = call
    ? { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(args) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

function gemini(call) {
  const parts = [call ? { functionCall: { name: call.name, args: call.args } } : { text: "done" }];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

function chat(call, id) {
  const named = call && { name: call.name, arguments: JSON.stringify(call.args) };
  const delta = call ? { tool_calls: [{ index: 0, id, type: "function", function: named }] } : { content: "done" };
  return [{ id, choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] }];
}

const apis = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
  [/\/chat\/completions$/, chat],
];

/** Each step gets the text of the request, and gives the call to make. `requests` holds those that offered tools. */
export async function scriptedModel(steps) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const api = apis.find(([path]) => path.test(request.url))?.[1];
    if (!api) return response.writeHead(404).end();
    const body = await json(request);
    // Clients also ask for titles and summaries, with no tools.
    const turn = body.tools?.length ? requests.push(JSON.stringify(body)) - 1 : -1;
    const events = api(steps[turn]?.(requests[turn]), `call_${turn + 1}`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(event).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
