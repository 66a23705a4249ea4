import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../sources/support.js";
import { openShell, reads, silent, upstream } from "../support/shells.js";

test("a short name runs only when one tool has it and no utility does", async () => {
  const mcpServers = {
    "My CRM": upstream({ get_ticket: reads, list: reads, echo: reads, "a/b": reads }, { label: "crm " }),
    desk: upstream({ list: reads }, { label: "desk " }),
  };
  const shell = await openShell({ mcpServers });
  const { text } = await shell.run("mcp_My_CRM_get_ticket; My_CRM_get_ticket; get-ticket; desk_list; a_b; echo plain");
  assert.equal(text, `${"crm get_ticket\n".repeat(3)}desk list\ncrm a/b\nplain\n`);
  assert.match((await shell.run("list")).text, /Use one of: mcp_My_CRM_list, mcp_desk_list\n\[exit 127\]/);
  assert.match(
    (await shell.run("get_tickte")).text,
    /Did you mean: mcp_My_CRM_get_ticket\nmcp_My_CRM_get_ticket \[--id\]/,
  );
  assert.match((await shell.run("desk")).text, /help desk/);
});

test("tools that want one name are all numbered, and a rule for that name holds for each", async () => {
  const mcpServers = () => ({ a: upstream({ b_c: reads, b_c_1: reads }), a_b: upstream({ c: reads }) });
  const shell = await openShell({ mcpServers: mcpServers() });
  assert.match((await shell.run("mcp_a_b_c")).text, /Use one of: mcp_a_b_c_2, mcp_a_b_c_3\n/);
  assert.equal((await shell.run("mcp_a_b_c_1; mcp_a_b_c_2; mcp_a_b_c_3")).text, "b_c_1\nb_c\nc\n");
  const guarded = await openShell({ mcpServers: mcpServers(), policy: { deny: ["mcp_a_b_c"] } });
  assert.equal((await guarded.run("mcp_a_b_c_2 || mcp_a_b_c_3")).exitCode, 126);
});

test("a function that wants the name of one of the shell's commands gets a prefix", async () => {
  const tools = ["search", "sort", "shell", "__proto__"].map((name) => ({ name, execute: () => name }));
  const shell = await openShell({ tools });
  assert.equal(
    (await shell.run("mcp_functions_search; functions_sort; mcp_functions_shell; __proto__")).text,
    "search\nsort\nshell\n__proto__\n",
  );
});

test("a full name waits for its own source alone, and a dead source says why", async () => {
  const mcpServers = { silent, crm: upstream({ get: reads }), gone: { command: "/no/such/program" } };
  const shell = await openShell({ mcpServers, timeoutMs: 10_000 });
  assert.equal((await shell.run("mcp_crm_get")).text, "get\n");
  assert.match((await shell.run("mcp_gone_get")).text, /gone is unavailable: .*was not called.*\[exit 69\]/s);
});

test("a short name tries a source that failed to start again", async () => {
  const { transport } = upstream({ get: reads });
  let isUp = false;
  const shell = await openShell({
    mcpServers: { crm: { transport: () => (isUp ? transport() : assert.fail("down")) } },
  });
  assert.match((await shell.run("get")).text, /command not found.*crm: unavailable/s);
  isUp = true;
  // The first run may itself have tried again, and the next try is then a moment away.
  await until(async () => (await shell.run("get")).text === "get\n");
});
