// How long a tool's result of 95 MB stalls the event loop. Each case runs in a process of its own.
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createInterface } from "node:readline";
import { createShell } from "mcpsh";
import { printTable } from "./shared-catalogs.js";

const repeated = (item: string, count: number) => Array(count).fill(item).join();
const row = '{"id":1234567,"name":"Ana Lima","tags":["a","b"],"open":true}';
const block = (text: string) => `{"type":"text","text":${JSON.stringify(text)}}`;
const results: Record<string, () => string> = {
  "Structured rows": () => `{"content":[],"structuredContent":{"rows":[${repeated(row, 1_530_000)}]}}`,
  "A text of JSON": () => `{"content":[${block(`[${repeated(row, 1_250_000)}]`)}]}`,
  "A Python list, with a text for each row": () =>
    `{"content":[${repeated(block(row), 580_000)}],"structuredContent":{"result":[${repeated(row, 580_000)}]}}`,
};

function answer(kind: string, request: string): string | undefined {
  const { id, method } = JSON.parse(request || "{}");
  const answers = {
    initialize: () => '{"protocolVersion":"2025-06-18"}',
    "tools/list": () => '{"tools":[{"name":"t"}]}',
    "tools/call": results[kind],
  };
  return answers[method] && `{"id":${id},"result":${answers[method]()}}`;
}

const [role, kind, transport] = process.argv.slice(2);
const self = (...args: string[]) => [...process.execArgv, process.argv[1], ...args];

if (role === "stdio") {
  for await (const line of createInterface(process.stdin)) console.log(answer(kind, line) ?? "");
} else if (role === "http") {
  const server = createServer(async (request, response) => {
    const body = answer(kind, (await request.toArray()).join(""));
    const isStream = transport === "SSE";
    response.writeHead(body ? 200 : 202, { "content-type": isStream ? "text/event-stream" : "application/json" });
    response.end(body && isStream ? `data: ${body}\n\n` : body);
  }).listen(0, "127.0.0.1", () => process.send(server.address().port));
} else if (role === "measure") {
  const remote = transport === "stdio" ? undefined : fork(process.argv[1], ["http", kind, transport]);
  const server = remote
    ? { url: `http://127.0.0.1:${(await once(remote, "message"))[0]}`, protocol: "2025-06-18" }
    : { command: process.execPath, args: self("stdio", kind) };
  const shell = await createShell({ mcpServers: { s: { ...server, cacheDuration: 0 } } });
  await shell.run("mcp_s_t --help");
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const began = performance.now();
  const { text } = await shell.run("mcp_s_t | wc -c");
  const elapsed = performance.now() - began;
  await new Promise((resolve) => setTimeout(resolve, 20));
  console.log(JSON.stringify([text.trim(), ...[elapsed, stalls.max / 1e6].map(Math.round)]));
  remote?.kill();
  await shell.close();
} else {
  const rows = Object.keys(results).flatMap((name) =>
    ["stdio", "JSON", "SSE"].map((way) => {
      const output = execFileSync(process.execPath, self("measure", name, way), { encoding: "utf8" });
      return [name, way, ...JSON.parse(output).map(String)];
    }),
  );
  printTable(["Result of 95 MB", "Over", "Bytes printed", "Took, ms", "Longest stall, ms"], rows);
}
