import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { createShell } from "../../src/index.js";

const server = fileURLToPath(import.meta.resolve("@modelcontextprotocol/server-everything/dist/index.js"));
const shell = await createShell({
  mcpServers: {
    demo: { command: process.execPath, args: [server] },
    dead: { command: process.execPath, args: ["-e", "process.exit(3)"] },
  },
});
after(() => shell.close());

for (const [script, expected] of [
  ["help", /^demo: \d+ commands, ready\n(.*\n)*dead: unavailable: /],
  ["help demo", /Instructions[\s\S]*^mcp_demo_echo --message STR {2}Echoes/m],
  ["search add two numbers", /not searched \(see help\): dead\nmcp_demo_get-sum --a NUM --b NUM {2}/],
  ["get-tiny-image", /image saved as \/home\/workspace\/\.out\/image-\d+\.png/],
  ["resources demo", /\{resourceId\}[\s\S]*^demo:\/\/resource\/static\/\S+\.md/m],
  ["resources demo demo://resource/dynamic/text/1", /^Resource 1/],
  ["resources demo demo://nothing", /not found[\s\S]*\[exit \d+\]/],
  ["resources dmo", /no source "dmo"\nSources: demo dead/],
  ["prompts demo", /^args-prompt --city STR \[--state\]/m],
  ["prompts demo args-prompt --city Lima", /weather in Lima/],
  ["prompts demo args-prompt --cty Lima", /did you mean --city/],
]) {
  test(script, async () => {
    const { text, truncated } = await shell.run(script);
    assert.match(text, expected);
    assert.equal(truncated, false);
  });
}
