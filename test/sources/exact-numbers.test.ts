import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.js";
import { toolboxOf } from "../../src/interfaces/adapters/toolbox.js";
import { answerMcp, bodyOf, faulty, listen, reply } from "./support.js";

const exact = '{"ids":[12345678901234567891,-9007199254740993,7],"text":"a\\" 12345678901234567891","ratio":0.5}';
const framings = {
  "application/json": (json) => json,
  "text/event-stream": (json) => `id: 1\r\ndata: ${json.replace(",", ",\r\ndata: ")}\r\n\r\n`,
};

async function shellOf(t, options) {
  const shell = await createShell(options);
  t.after(() => shell.close());
  return shell;
}

async function remote(t, type) {
  const url = await listen(t, async (request, response) => {
    const { id, method } = JSON.parse((await bodyOf(request)) || "{}");
    const tools = [{ name: "t" }, { name: "typed", outputSchema: { type: "object" } }];
    if (method === "tools/list") return reply(response, 200, { id, result: { tools } });
    if (method !== "tools/call") return answerMcp(response, { id, method });
    const answer = `{"id":${id},"error":null,"result":{"content":[],"structuredContent":${exact}}}`;
    response.writeHead(200, { "content-type": type }).end(framings[type](answer));
  });
  return { url, cacheDuration: 0 };
}

test("long integers in structuredContent stay exact over stdio", async (t) => {
  const shell = await shellOf(t, { mcpServers: { s: faulty().server } });
  const { text } = await shell.run("mcp_s_id; mcp_s_id --raw | jq .structuredContent.id");
  assert.equal(text, '{"id":12345678901234567891}\n12345678901234567891\n');
});

for (const type of Object.keys(framings)) {
  test(`and in a sloppy answer as ${type}`, async (t) => {
    const shell = await shellOf(t, { mcpServers: { s: await remote(t, type) } });
    const { text } = await shell.run("mcp_s_t; mcp_s_t --raw");
    assert.equal(text, `${exact}\n{"content":[],"structuredContent":${exact}}\n`);
  });
}

test("a direct tool gives them as text, and warns where the rounded ones must stay", async (t) => {
  const mcpServers = { s: await remote(t, "application/json") };
  const shell = await shellOf(t, { mcpServers, bashOptions: { toolList: [] } });
  assert.deepEqual(await shell.call("mcp_s_t", {}), { content: [{ type: "text", text: exact }] });
  const { content, structuredContent } = await shell.call("mcp_s_typed", {});
  assert.deepEqual([content[0].text, structuredContent], [exact, JSON.parse(exact)]);
  assert.match(content[1].text, /rounded in structuredContent/);
});

test("the account names a call by its whole long integer", async (t) => {
  const shell = await shellOf(t, {
    mcpServers: { s: await remote(t, "application/json") },
    beforeCall: () => ({ block: "no" }),
  });
  const { text } = await shell.run(`for n in 3 5; do mcp_s_t --json '{"id":900719925474099'$n}; done 2>/dev/null`);
  assert.match(text, /mcp_s_t \{"id":"9007199254740993"\}, mcp_s_t \{"id":"9007199254740995"\}/);
});

test("a model's arguments as text reach a direct tool exactly, or not at all", async (t) => {
  const bodies = [];
  const url = await listen(t, async (request, response) => {
    const body = await bodyOf(request);
    const { id, method } = JSON.parse(body || "{}");
    const inputSchema = { type: "object", anyOf: [{ properties: { id: { type: "integer" } } }] };
    if (method === "tools/list") return reply(response, 200, { id, result: { tools: [{ name: "t", inputSchema }] } });
    if (method === "tools/call") bodies.push(body);
    return answerMcp(response, { id, method });
  });
  const tools = [{ name: "own", execute: (args) => bodies.push(JSON.stringify(args)) }];
  const shell = await shellOf(t, {
    mcpServers: { s: { url, cacheDuration: 0 } },
    tools,
    bashOptions: { toolList: [] },
  });
  const call = (name) => toolboxOf(shell).call(name, '{"id":9007199254740993}', {});
  await call("mcp_s_t");
  assert.match((await call("own")).text, /cannot be sent exactly/);
  assert.equal(bodies.length, 1);
  assert.match(bodies[0], /"arguments":\{"id":9007199254740993\}/);
});
