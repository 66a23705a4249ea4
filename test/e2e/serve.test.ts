import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { type Connected, clients, official, project } from "./harness.js";

for (const [line, connect] of Object.entries(clients)) {
  describe(`the official servers through serve, with the ${line} client`, () => {
    const place = project((folder) => ({
      mcpServers: {
        fs: official("filesystem", folder),
        memory: { ...official("memory"), env: { MEMORY_FILE_PATH: join(folder, "memory.jsonl") } },
        everything: official("everything"),
      },
      bashOptions: { toolList: ["mcp_fs_read_file", "*_get-structured-content"], toolExclusionMode: "BlackList" },
    }));
    const big = join(place.folder, "big.json");
    const rows = Array.from({ length: 15_000 }, (_, id) => ({ id, kind: "abc"[id % 3], pad: "x".repeat(40) }));
    writeFileSync(big, JSON.stringify(rows));
    let mcp: Connected;
    before(async () => {
      mcp = await connect(place);
      await mcp.shell("mcp_fs_; mcp_memory_; mcp_everything_");
    });
    after(() => mcp.client.close());

    test("the list is shell and the direct tools", async () => {
      const { tools } = await mcp.client.listTools();
      assert.deepEqual(
        tools.map(({ name }) => name),
        ["shell", "mcp_fs_read_file", "mcp_everything_get-structured-content"],
      );
      assert.match(tools[0].description, /sources: fs, memory, everything/);
    });

    test("a 1 MB result is reduced in a pipe", async () => {
      const { text } = await mcp.shell(`mcp_fs_read_text_file --path ${big} | jq -r '.[].kind' | sort | uniq -c`);
      assert.equal(text, "   5000 a\n   5000 b\n   5000 c\n");
    });

    test("the same result is cut and saved in the shell, and whole from a direct tool", async () => {
      const { text } = await mcp.shell(`read_text_file ${big}`);
      assert.ok(text.length <= 4096);
      assert.equal((await mcp.shell(`jq length ${/\/home\/workspace\/\.out\/\d+/.exec(text)}`)).text, "15000\n");
      const direct = await mcp.call({ name: "mcp_fs_read_file", arguments: { path: big } });
      assert.equal(direct.content[0].text, readFileSync(big, "utf8"));
      const structured = await mcp.call({
        name: "mcp_everything_get-structured-content",
        arguments: { location: "Chicago" },
      });
      assert.equal(typeof structured.structuredContent.temperature, "number");
    });

    test("a loop makes tool calls, and state lasts to the next call", async () => {
      await mcp.shell(`add() { create_entities --entities '[{"name":"n'$1'","entityType":"t","observations":[]}]'; }`);
      const { text } = await mcp.shell(
        "for i in 1 2 3; do add $i > /dev/null; done; read_graph | jq -c '[.entities[].name]'",
      );
      assert.equal(text, '["n1","n2","n3"]\n');
    });

    test("a misspelt --dryRun is refused and leaves the file alone", async () => {
      const path = join(place.folder, "note.txt");
      writeFileSync(path, "old");
      const result = await mcp.shell(
        `mcp_fs_edit_file --path ${path} --edits '[{"oldText":"old","newText":"new"}]' --dryRnu`,
      );
      assert.equal(result.isError, true);
      assert.match(result.text, /dryRun.*\[exit 2\]$/s);
      assert.equal(readFileSync(path, "utf8"), "old");
    });

    test("a slow tool is cancelled, and its server stays usable", async () => {
      const cancellation = new AbortController();
      const slow = "trigger-long-running-operation --duration 30 --steps 600";
      await assert.rejects(mcp.shell(slow, { signal: cancellation.signal, onprogress: () => cancellation.abort() }));
      assert.match((await mcp.shell("get-sum --a 1 --b 2", { timeout: 10_000 })).text, /3/);
    });

    test("progress rises over several tools", async () => {
      const seen = [];
      const step = "trigger-long-running-operation --duration 0.2 --steps 4";
      await mcp.shell(`${step}; ${step}`, { onprogress: ({ progress }) => seen.push(progress) });
      assert.ok(seen.length > 4);
      assert.deepEqual(
        seen,
        [...new Set(seen)].sort((a, b) => a - b),
      );
    });

    test("an image arrives as an attachment", async () => {
      const { content } = await mcp.shell("get-tiny-image");
      assert.deepEqual([content[1].type, content[1].mimeType], ["image", "image/png"]);
    });
  });
}
