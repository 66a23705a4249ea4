// One warm tool call from bash, piped to jq: in a resident session, through mcporter's daemon, and in a session of mcpc.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fromNpm } from "../terminal/programs.js";
import { printTable } from "./shared-catalogs.js";
import { race, shown } from "./timing.js";

const rivals = fromNpm("terminal-rivals", ["mcporter@0.9.0", "@apify/mcpc@0.2.6"]);
const home = mkdtempSync(join(tmpdir(), "mcpsh-bench-"));
const server = {
  command: process.execPath,
  args: [resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js")],
};
writeFileSync(join(home, "config.json"), JSON.stringify({ mcpServers: { e: server } }));
writeFileSync(
  join(home, "mcporter.json"),
  JSON.stringify({ imports: [], mcpServers: { e: { ...server, lifecycle: "keep-alive" } } }),
);
symlinkSync(resolve("dist/cli/main.js"), join(home, "mcpsh"));
const env = {
  HOME: home,
  MCPSH_HOME: home,
  MCPORTER_CONFIG: join(home, "mcporter.json"),
  PATH: [home, rivals, resolve(".cache/gnu/bin"), process.env.PATH].join(delimiter),
};
const bash = (script: string): string =>
  execFileSync("bash", ["--norc", "-c", script], { env, cwd: home, encoding: "utf8" });

const contenders = [
  ["`node -e 0`", "node -e 0"],
  ["mcpsh, with its own jq", "mcpsh --session s -c 'get_structured_content --location Chicago | jq .humidity'"],
  ["mcpsh, to the host's jq", "mcpsh --session s call get_structured_content --location Chicago | jq .humidity"],
  ["mcporter", "mcporter call e.get-structured-content location=Chicago --output json | jq .humidity"],
  ["mcpc", "mcpc --json @s tools-call get-structured-content location:=Chicago | jq .structuredContent.humidity"],
] as const;

try {
  bash("mcporter daemon start; mcpc connect config.json:e @s");
  const answers = contenders.slice(1).map(([, script]) => bash(script));
  for (const answer of answers) assert.equal(answer, "82\n");
  const times = await race(
    contenders.map(
      ([, script]) =>
        () =>
          bash(script),
    ),
    Number(process.argv[2] ?? 4000),
  );
  const [bare = 0, ours = 0] = times;
  printTable(
    ["Command", "ms", "Times `node -e 0`", "Times mcpsh"],
    times.map((time, index) => [contenders[index]?.[0] ?? "", shown(time), shown(time / bare), shown(time / ours)]),
  );
} finally {
  bash("mcpsh sessions stop --all; mcporter daemon stop; mcpc close @s; true");
  rmSync(home, { recursive: true });
}
