import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { parseInSlices, pieceLength } from "../../src/tools/protocol/sliced-json.js";
import { bodyOf, listen, reply, secret } from "./support.js";

const text = (text) => ({ type: "text", text });
const ok = { result: { content: [text("ok")] } };
const handshakes = {
  older: {
    protocolVersion: "2025-06-18",
    capabilities: { tools: { listChanged: null }, prompts: null, logging: true, experimental: { a: null, b: true } },
    serverInfo: { name: "s", version: 1, title: null, icons: null, websiteUrl: 5 },
    instructions: 5,
    _meta: null,
  },
  newer: {
    supportedVersions: ["2026-07-28"],
    capabilities: { tools: {}, resources: null },
    instructions: null,
    ttlMs: "1",
  },
};

/** A shell whose one tool `t` answers with the messages that `answer` gives for the request's text. */
async function shellFor(t, era, answer, options = {}) {
  const url = await listen(t, async (request, response) => {
    const body = await bodyOf(request);
    const { id, method, params } = JSON.parse(body || "{}");
    const tools = [{ name: "t", description: null, inputSchema: { properties: { id: { type: "integer" } } } }];
    if (method === (era === "older" ? "initialize" : "server/discover"))
      reply(response, 200, { id, result: handshakes[era] });
    else if (method === "tools/list") reply(response, 200, { id, result: { tools, nextCursor: null, _meta: [] } });
    else if (method !== "tools/call") reply(response, id === undefined ? 202 : 400);
    else {
      const messages = [answer(body, params)]
        .flat()
        .map((message) => ("method" in message ? message : { id, ...message }));
      const events = messages.map((message) => `data: ${JSON.stringify(message).replace(/"#(\d+)"/g, "$1")}\n\n`);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    }
  });
  const server = { url, prefixTools: false, cacheDuration: 0, headers: { "X-Key": secret } };
  const shell = await createShell({ mcpServers: { s: server }, timeoutMs: 20_000, ...options });
  t.after(() => shell.close());
  return shell;
}

const signIn = {
  code: -32042,
  message: "Sign in first",
  data: { elicitations: [{ url: "https://x.test/a", message: "Link" }] },
};
const answers = [
  [{ result: { content: [text("ok")], _meta: null, isError: null, structuredContent: null }, error: null }, "ok\n"],
  [{ result: { content: [{ ...text("ok"), annotations: null, _meta: 1 }, null], isError: "false" } }, "ok\n"],
  [{ result: { content: [text("no")], isError: "true", resultType: null } }, "t: no\n"],
  [{ result: { content: [text({ a: 1 }), { text: "b" }, text(null)] }, method: "tools/call" }, '{"a":1}\nb\n'],
  [{ result: { content: null, structuredContent: { a: 1 } } }, '{"a":1}\n'],
  [{ error: { code: "-32602", message: "Bad id", data: { field: "id" } } }, 't: Bad id\n{"field":"id"}\n'],
  [{ error: { code: 1, message: { why: "x" }, data: null } }, 't: {"why":"x"}\n'],
  [{ error: { code: 1, message: "No", data: `key ${secret}` } }, "t: No\nkey [hidden]\n"],
  [{ error: signIn }, "t: Sign in first\nAsk the user to open https://x.test/a (Link).\n"],
];

for (const era of Object.keys(handshakes)) {
  test(`nulls and wrong types in the ${era} protocol neither hang a call nor lose its answer`, async (t) => {
    const shell = await shellFor(t, era, (_, params) => {
      const { method, ...answer } = answers[params.arguments.id][0];
      return method ? { ...answer, method, id: params._meta.progressToken } : answer;
    });
    for (const [index, [, expected]] of answers.entries()) {
      const { stdout, stderr } = await shell.run(`t --id ${index}`);
      assert.equal(stdout + stderr, expected);
    }
  });
}

test("every call has a progress token, and sloppy progress arrives", async (t) => {
  const shell = await shellFor(t, "older", (_, { _meta: { progressToken } }) => [
    { method: "notifications/progress", id: null, params: { progressToken, progress: 1, total: null, message: 2 } },
    { result: { content: [text(typeof progressToken)] } },
  ]);
  assert.equal((await shell.run("t")).stdout, "number\n");
  const seen = [];
  await shell.run("t", { onProgress: ({ progress }) => seen.push(progress) });
  assert.deepEqual(seen, [1]);
});

test("a sign-in link is put to the person", async (t) => {
  const shell = await shellFor(t, "older", () => ({ error: signIn }));
  const asked = [];
  const onQuestion = async ({ mode, url }) => asked.push([mode, url]) && { action: "accept" };
  assert.match((await shell.run("t", { onQuestion })).stderr, /The user was sent to https:\/\/x.test\/a/);
  assert.deepEqual(asked, [["url", "https://x.test/a"]]);
});

test("a 64-bit integer is sent exactly, wherever it stands", async (t) => {
  const sent = [];
  const shell = await shellFor(t, "older", (body) => sent.push(/"arguments":(.*),"_meta"/.exec(body)[1]) && ok);
  const json = '{"id":-9007199254740993,"more":[{"a":18446744073709551615},"18446744073709551615"]}';
  await shell.run(`t --id 9223372036854775807; t --json '${json}'`);
  assert.deepEqual(sent, ['{"id":9223372036854775807}', json]);
});

test("a result of several megabytes arrives whole and exact", async (t) => {
  const rows = Array.from({ length: 40_000 }, (_, id) => ({ id, note: 'é "quoted" \\' }));
  const structuredContent = { result: [...rows, { id: "#12345678901234567891" }] };
  const content = rows.map((row) => text(JSON.stringify(row)));
  const shell = await shellFor(t, "newer", () => ({
    result: { _meta: { structuredContent: 1 }, content, structuredContent },
  }));
  const { stdout, stderr } = await shell.run("t > f; head -c 9 f; tail -c 30 f; wc -c < f");
  const size = Buffer.byteLength(JSON.stringify(structuredContent.result)) - 2;
  assert.deepEqual([stdout, stderr], [`[{"id":0,,{"id":12345678901234567891}]\n${size}\n`, ""]);
});

test("JSON parsed in slices is what JSON.parse gives, wherever the cuts fall", async () => {
  const long = fc.tuple(
    fc.string({ unit: "binary", minLength: 1, maxLength: 4 }),
    fc.constantFrom("\\", '"', "\x01", "a", "😀"),
  );
  const property = fc.asyncProperty(
    fc.jsonValue(),
    long,
    fc.nat(12),
    fc.boolean(),
    async (value, parts, shift, pretty) => {
      const string = "x".repeat(pieceLength - shift) + parts.join("").repeat(20);
      const data = { [string]: [value, string, value], many: [string.slice(99), ...Array(50).fill(value)] };
      const json = JSON.stringify({ result: { data } }, undefined, pretty ? 1 : 0);
      const parsed = await parseInSlices(json, "data");
      assert.deepEqual(parsed.value, JSON.parse(json));
      assert.deepEqual(JSON.parse(parsed.kept.get(parsed.value.result).json), JSON.parse(json).result.data);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
  for (const broken of [
    '{"a":[1,]}',
    '{"a":[1, ]}',
    '{"a":"b',
    '{"a":"b\\',
    '{"a" 1}',
    "[1] 2",
    "[1}",
    "[,1]",
    "",
    "[[1",
  ]) {
    await assert.rejects(parseInSlices(broken, "a"), SyntaxError, broken);
  }
});
