// The upstream server with the tools that the official scenarios call. The gateway passes them on as direct functions.
import { setTimeout as sleep } from "node:timers/promises";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";

const text = (value) => ({ type: "text", text: value });
const image = { type: "image", mimeType: "image/png", data: btoa("a picture") };
const resource = { type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "A note." } };
const choices = ["a", "b", "c"];
const titled = choices.map((value) => ({ const: value, title: `Choice ${value}` }));

const asking = (properties) => async (request) => {
  const params = { message: "Fill this in.", requestedSchema: { type: "object", properties } };
  return { content: [text(JSON.stringify(await request.send({ method: "elicitation/create", params })))] };
};

const tools = {
  test_simple_text: () => ({ content: [text("Some text.")] }),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: "audio", mimeType: "audio/wav", data: btoa("a sound") }] }),
  test_embedded_resource: () => ({ content: [resource] }),
  test_multiple_content_types: () => ({ content: [text("Three kinds."), image, resource] }),
  test_error_handling: () => ({ content: [text("It failed.")], isError: true }),
  async test_tool_with_progress({ _meta, notify }) {
    for (const progress of [0, 50, 100]) {
      await notify({
        method: "notifications/progress",
        params: { progressToken: _meta.progressToken, progress, total: 100 },
      });
      await sleep(50);
    }
    return { content: [text("Done.")] };
  },
  test_elicitation: asking({ username: { type: "string" }, email: { type: "string" } }),
  test_elicitation_sep1034_defaults: asking({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: asking({
    untitledSingle: { type: "string", enum: choices },
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { type: "string", enum: choices, enumNames: titled.map(({ title }) => title) },
    untitledMulti: { type: "array", items: { type: "string", enum: choices } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  }),
  json_schema_2020_12_tool: () => ({ content: [] }),
};

const inputSchema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  $defs: { address: { type: "object", properties: { city: { type: "string" } } } },
  properties: { message: { type: "string" }, address: { $ref: "#/$defs/address" } },
  additionalProperties: false,
};

const prompts = {
  test_simple_prompt: () => ({ type: "text", text: "A prompt." }),
  test_prompt_with_arguments: (args) => ({ type: "text", text: JSON.stringify(args) }),
  test_prompt_with_embedded_resource: ({ resourceUri: uri }) => ({
    type: "resource",
    resource: { uri, text: "A note." },
  }),
  test_prompt_with_image: () => ({ type: "image", mimeType: "image/png", data: "AAAA" }),
};

export async function transport() {
  const server = new Server(
    { name: "scenarios", version: "1" },
    { capabilities: { tools: {}, prompts: {}, resources: {}, completions: {} } },
  );
  server.setRequestHandler("tools/list", () => ({
    tools: Object.keys(tools).map((name) => ({ name, description: `For the scenario of ${name}`, inputSchema })),
  }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => tools[params.name](mcpReq));
  const named = (name) => ({ name, description: `For the scenario of ${name}` });
  server.setRequestHandler("prompts/list", () => ({ prompts: Object.keys(prompts).map(named) }));
  server.setRequestHandler("prompts/get", ({ params }) => ({
    messages: [{ role: "user", content: prompts[params.name](params.arguments) }],
  }));
  server.setRequestHandler("completion/complete", () => ({ completion: { values: ["a"] } }));
  server.setRequestHandler("resources/list", () => ({
    resources: ["test://static-text", "test://static-binary"].map((uri) => ({ ...named(uri), uri })),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: [{ name: "data", uriTemplate: "test://template/{id}/data" }],
  }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => ({
    contents: [
      uri.endsWith("binary")
        ? { uri, mimeType: "image/png", blob: "AAAA" }
        : { uri, mimeType: "text/plain", text: uri },
    ],
  }));
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await server.connect(theirs);
  return ours;
}
