// What a client gets from its servers when it connects directly, through `serve`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type Connected, cli, clients, official, project } from "./harness.js";

for (const [line, connect] of Object.entries(clients)) {
  describe(`with the ${line} client`, () => {
    const place = project(() => ({
      mcpServers: {
        demo: { ...official("everything"), description: "Samples of every feature." },
        twin: official("everything"),
        files: official("filesystem"),
      },
      policy: { deny: ["mcp_twin_prompts"], ask: ["mcp_demo_echo"] },
    }));
    const folders = ["first", "second"].map((name) => join(place.folder, name));
    let [root] = folders;
    let answer: (params) => unknown;
    let served: Connected;
    before(async () => {
      for (const folder of folders) mkdirSync(folder);
      for (const folder of folders) writeFileSync(join(folder, "note"), folder);
      served = await connect(
        { ...place, env: { ...place.env, CLAUDE_PROJECT_DIR: "/the/project" } },
        { onElicit: (params) => answer(params), onRoots: () => ({ roots: [{ uri: pathToFileURL(root).href }] }) },
      );
      await served.shell("help demo; help twin; help files");
    });
    after(() => served.client.close());

    test("the model is told of the sources, and shell is never deferred", async () => {
      const [first] = served.client.getInstructions().split("\n");
      assert.equal(first, "Use the shell tool for the tools of demo: Samples of every feature; twin; files.");
      assert.deepEqual((await served.client.listTools()).tools[0]._meta, { "anthropic/alwaysLoad": true });
    });

    test("prompts are listed, filled in and completed, under the policy", async () => {
      const { client } = served;
      const names = (await client.listPrompts()).prompts.map(({ name }) => name);
      assert.ok(names.includes("demo_args-prompt") && !names.some((name) => name.startsWith("twin")), String(names));
      const { messages } = await client.getPrompt({ name: "demo_args-prompt", arguments: { city: "Oslo" } });
      assert.match(messages[0].content.text, /Oslo/);
      await assert.rejects(client.getPrompt({ name: "twin_simple-prompt" }), /no prompt/);
      const ref = { type: "ref/prompt", name: "demo_completable-prompt" };
      const { completion } = await client.complete({ ref, argument: { name: "department", value: "E" } });
      assert.deepEqual(completion.values, ["Engineering"]);
    });

    test("an address that two sources have is listed for each, and never guessed", async () => {
      const { client } = served;
      const uris = (await client.listResources()).resources.map(({ uri }) => uri);
      assert.equal(new Set(uris).size, uris.length);
      const uri = uris.find((each) => each.startsWith("mcpsh://source/twin/"));
      const { contents } = await client.readResource({ uri });
      assert.deepEqual([contents[0].uri, contents[0].text.length > 0], [uri, true]);
      await assert.rejects(client.readResource({ uri: "demo://resource/dynamic/text/1" }), /several sources/);
      const dynamic = await client.readResource({ uri: "mcpsh://source/demo/demo://resource/dynamic/text/1" });
      assert.match(dynamic.contents[0].text, /Resource 1/);
    });

    test("servers get the client's roots, their changes, and its project folder", async () => {
      const read = async (folder) => (await served.shell(`read_text_file --path ${folder}/note`)).text;
      assert.equal(await read(folders[0]), `${folders[0]}\n`);
      assert.match(await read(folders[1]), /Access denied/);
      root = folders[1];
      if (line === "v1") await served.client.sendRootsListChanged();
      assert.equal(await read(folders[1]), `${folders[1]}\n`);
      assert.match(await read(folders[0]), /Access denied/);
      assert.equal((await served.shell("demo_get-env | jq -r .CLAUDE_PROJECT_DIR")).text, "/the/project\n");
    });

    test("an approval needs an explicit yes, and one can cover the tool for the session", async () => {
      const schemas = [];
      answer = () => ({ action: "accept", content: {} });
      assert.match((await served.shell("demo_echo --message a")).text, /The tool was not called/);
      answer = ({ requestedSchema }) => {
        schemas.push(requestedSchema);
        return { action: "accept", content: { approve: true, forSession: true } };
      };
      assert.equal((await served.shell("seq 40 | xargs -P8 -n1 demo_echo --message | wc -l")).text, "40\n");
      assert.equal((await served.shell("demo_echo --message b")).text, "Echo: b\n");
      assert.deepEqual(
        schemas.map(({ required }) => required),
        [["approve"]],
      );
    });
  });
}

test("with 20 sources, the definition and instructions are under 500 tokens and name them all", async () => {
  const topics = [
    "PostgreSQL: query tables, schemas and indexes with SQL",
    "Kubernetes kubectl pods, Helm charts, CRDs",
    "顧客データベースを検索します",
  ];
  const entries = Array.from({ length: 20 }, (_, at) => [
    `team-${at}-service`,
    { command: "no-such-program", description: topics[at % 3].repeat(1 + (at % 4)) },
  ]);
  const { client } = await clients.v1(
    project(() => ({
      mcpServers: Object.fromEntries(entries),
      jobTimeoutMs: 1_800_000,
      maxRequestedOutputChars: 50_000,
    })),
  );
  const [{ tools }, instructions] = [await client.listTools(), client.getInstructions()];
  await client.close();
  assert.ok(countTokens(JSON.stringify(tools)) + countTokens(instructions) < 500);
  assert.deepEqual(
    entries.filter(([name]) => !instructions.includes(name)),
    [],
  );
});

test("a 64-bit id reaches a direct tool as the client sent it", async (t) => {
  const echoing = `require("readline").createInterface(process.stdin).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const results = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "e", version: "1" } },
      "tools/list": { tools: [{ name: "get", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: line }] },
    };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] }));
  })`;
  const { config, env } = project(() => ({
    mcpServers: { e: { command: process.execPath, args: ["-e", echoing] } },
    bashOptions: { toolList: [] },
  }));
  const child = spawn(process.execPath, [cli, "serve", "--config", config], { env });
  t.after(() => child.kill());
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "raw", version: "1" } };
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: hello })}\n`);
  child.stdin.write(
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"mcp_e_get","arguments":{"n":1234567890123456789}}}\n',
  );
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 2) return assert.match(result.content[0].text, /"n":1234567890123456789\}/);
  }
  assert.fail("no answer");
});
