import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { assertAllWorked, emptyFolder, env, projectWith, run } from "./project.js";

const project = await projectWith("esbuild@0.28.2", "next@16.5.3", "react@19.3.1", "react-dom@19.3.1");

function assertNamesTheLine(outputs) {
  assert.equal(outputs.functionTool, "6\n");
  for (const name of ["jq", "jqWorker", "typesWorker", "sqlite"]) {
    assert.match(outputs[name], /is missing\n.*external: \["mcpsh"\].*serverExternalPackages: \["mcpsh"\]/, name);
  }
}

for (const [format, file] of Object.entries({ cjs: "app.cjs", esm: "app.mjs" })) {
  async function bundledElsewhere(...flags) {
    const folder = emptyFolder();
    const options = ["--bundle", "--platform=node", `--format=${format}`, `--outfile=${join(folder, file)}`];
    await run(project, "node_modules/.bin/esbuild", "main.js", ...options, ...flags);
    return folder;
  }

  test(`an esbuild ${format} bundle works with mcpsh as external`, async () => {
    const folder = await bundledElsewhere("--external:mcpsh");
    symlinkSync(join(project, "node_modules"), join(folder, "node_modules"));
    assertAllWorked(JSON.parse(await run(folder, process.execPath, file)));
  });

  test(`without it, the ${format} bundle's errors name the line`, async () => {
    const running = run(await bundledElsewhere(), process.execPath, file);
    if (format === "esm") await assert.rejects(running, /Dynamic require.*external: \["mcpsh"\]/);
    else assertNamesTheLine(JSON.parse(await running));
  });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function askStandalone(config, ...flags) {
  rmSync(join(project, ".next"), { recursive: true, force: true });
  writeFileSync(
    join(project, "next.config.js"),
    `export default ${JSON.stringify({ output: "standalone", ...config })}`,
  );
  await run(project, "node_modules/.bin/next", "build", ...flags);
  const cwd = join(emptyFolder(), "app");
  renameSync(join(project, ".next/standalone"), cwd);

  const PORT = await freePort();
  const options = { cwd, env: { ...env, PORT, HOSTNAME: "127.0.0.1" }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(process.execPath, ["server.js"], options);
  try {
    // Its first words come once it listens.
    await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    return await (await fetch(`http://127.0.0.1:${PORT}/work`)).json();
  } finally {
    server.kill("SIGKILL");
  }
}

for (const bundler of ["turbopack", "webpack"]) {
  test(`a Next.js standalone build by ${bundler} works with serverExternalPackages`, async () => {
    assertAllWorked(await askStandalone({ serverExternalPackages: ["mcpsh"] }, `--${bundler}`));
  });
}

test("without it, Next.js still builds, and the errors name the line", async () => {
  assertNamesTheLine(await askStandalone({}));
});
