import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { askStandalone, nextPackages } from "./next.js";
import { assertAllWorked, emptyFolder, projectWith, run } from "./project.js";

const project = await projectWith("esbuild@0.28.2", ...nextPackages);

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

test("a Next.js standalone build works with serverExternalPackages", async () => {
  assertAllWorked(await askStandalone(project, { serverExternalPackages: ["mcpsh"] }));
});

test("without it, Next.js still builds, and the errors name the line", async () => {
  assertNamesTheLine(await askStandalone(project, {}));
});
