// The library's main job, with each kind of file that a bundler could lose.
import { createShell } from "mcpsh";

const scripts = {
  functionTool: "numbers --count 3 | tr -d '[] \\n' | awk -F, '{ print $1 + $2 + $3 }'",
  jq: "numbers --count 3 | jq -c 'map(. * 2)'",
  stdioServer: "mcp_everything_echo --message hi",
  jqWorker: "jq -n '[range(1e6)] | length'",
  typesWorker: "help --types numbers | sed -n 1p",
  sqlite: "sqlite3 :memory: 'select 6 * 7'",
};

export async function work() {
  const [command, ...args] = JSON.parse(process.env.SERVER_COMMAND);
  const numbers = {
    name: "numbers",
    inputSchema: { type: "object", properties: { count: { type: "integer", minimum: 1 } } },
    execute: ({ count }) => Array.from({ length: count }, (_, index) => index + 1),
  };
  const shell = await createShell({ tools: [numbers], mcpServers: { everything: { command, args } } });
  try {
    const outputs = {};
    for (const [name, script] of Object.entries(scripts)) outputs[name] = (await shell.run(script)).text;
    return outputs;
  } finally {
    await shell.close();
  }
}
