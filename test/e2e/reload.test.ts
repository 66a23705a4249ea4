import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { connect, spawnServer } from "../gateway/clients.js";
import { cli, clients, official, project, until } from "./harness.js";

/** The toggle answers "Started" and "Stopped" in turn, which shows whether the server is still the same process. */
const toggle = "kept_toggle-simulated-logging | cut -c1-7";

test("serve follows its config: rules hold at once, unchanged sources keep their state, and a broken edit is told of", async (t) => {
  const mcpServers = { kept: official("everything"), changed: official("everything") };
  const place = project(() => ({ mcpServers }));
  const save = (config) => writeFileSync(place.config, typeof config === "string" ? config : JSON.stringify(config));
  let changes = 0;
  const { client, shell, call } = await clients.v1(place, { onListChanged: () => changes++ });
  t.after(() => client.close());
  await client.listTools();
  assert.equal((await shell(`x=1; changed_echo --message a; ${toggle}`)).text, "Echo: a\nStarted\n");

  const changed = { ...mcpServers.changed, env: { COLOUR: "red" } };
  const next = { mcpServers: { ...mcpServers, changed }, policy: { deny: ["mcp_kept_echo"] } };
  save(next);
  assert.match((await shell("kept_echo --message a")).text, /not allowed by the policy.*lost their state: changed\n/s);
  assert.equal((await shell(`echo $x; changed_get-env | jq -r .COLOUR; ${toggle}`)).text, "1\nred\nStopped\n");

  save("");
  assert.match((await shell("kept_echo --message a")).text, /not allowed by the policy/);
  save('{ "mcpServers": ');
  assert.match((await shell("kept_echo --message a")).text, /not allowed by the policy.*the old one stays: .*line 1/s);

  const before = changes;
  const bashOptions = { toolList: ["mcp_my.new_echo"], toolExclusionMode: "BlackList" };
  save({ mcpServers: { "my.new": official("everything") }, bashOptions });
  await until(() => changes > before);
  await until(async () => (await client.listTools()).tools.length === 2);
  const { name } = (await client.listTools()).tools[1];
  assert.match(name, /^mcp_my_new_echo_[\da-f]{6}$/);
  assert.equal((await call({ name, arguments: { message: "b" } })).content[0].text, "Echo: b");
  assert.match((await shell("mcp_kept_echo --message a")).text, /command not found/);
});

test("a gateway takes changed tokens, and a header can choose normal mode over the config's", async (t) => {
  const configWith = (token) => ({ auth: { tokens: [{ token, subject: "ana" }] }, toolMode: "search" });
  const place = project(() => configWith("first"));
  const { url, child } = await spawnServer([cli, "serve", "--http", "0", "--config", place.config], place.env);
  t.after(() => child.kill());
  const namesFor = async (token, headers?) => {
    const { client } = await connect("modern", url, { token, headers });
    return (await client.listTools().finally(() => client.close())).tools.map(({ name }) => name);
  };
  assert.deepEqual(await namesFor("first"), ["shell", "find_tools"]);
  assert.deepEqual(await namesFor("first", { "x-cortex-tool-mode": "normal" }), ["shell"]);
  writeFileSync(place.config, JSON.stringify(configWith("second")));
  await until(() => namesFor("second").catch(() => false));
  await assert.rejects(namesFor("first"));
});
