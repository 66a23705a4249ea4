import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { test } from "node:test";
import { contentsOf, folderWith } from "../mounts/folders.js";

const server = (name) => resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

function inBash(cwd, script, env = {}) {
  const program = `mcpsh() { "${process.execPath}" "${resolve("dist/cli/main.js")}" "$@"; }`;
  const options = { cwd, encoding: "utf8", env: { PATH: process.env.PATH, MCPSH_HOME: folderWith(), ...env } } as const;
  return spawnSync("bash", ["--norc", "-c", `${program}\n${script}`], options);
}

test("a host CSV goes into a real server, and the result is saved on the host", () => {
  const config = {
    mcpServers: {
      graph: { command: process.execPath, args: [server("memory")], env: { MEMORY_FILE_PATH: "${cwd}/graph.jsonl" } },
    },
  };
  const folder = folderWith({
    "people.csv": "\uFEFFname,team\r\nAna,red\r\nBo,blue\r\n",
    "c.json": JSON.stringify(config),
  });
  const { stdout, stderr, status } = inBash(
    folder,
    `mcpsh --config c.json --mount .:rw --env KIND -c '
      yq -p csv -o json people.csv | jq "map({name, entityType: env.KIND, observations: [.team]})" |
        mcp_graph_create_entities --entities-file - > /dev/null
      grep -c person graph.jsonl
      mcp_graph_search_nodes --query blue | jq -c ".entities[]" > blue.json
      echo "\${OTHER-unset}"'`,
    { KIND: "person", OTHER: "x" },
  );
  assert.deepEqual([stdout, stderr, status], ["2\nunset\n", "", 0]);
  assert.equal(contentsOf(folder)["blue.json"], '{"name":"Bo","entityType":"person","observations":["blue"]}\n');
});

test("without a mount, a file that was only written is said to be virtual", () => {
  const folder = folderWith({ "host.txt": "x" });
  const script = "echo 1 > out.json; echo 2 > a; cp a b; . b 2> /dev/null; test -e $0/host.txt";
  const { stderr, status } = inBash(folder, `mcpsh -c '${script}' "$PWD"`);
  assert.match(stderr, /^mcpsh: out\.json was a virtual file, and is gone\. .*--mount \.:rw.*\n$/);
  assert.deepEqual([status, contentsOf(folder)], [1, { "host.txt": "x" }]);
});
