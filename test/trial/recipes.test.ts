import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { startServers } from "./servers.ts";

const page = readFileSync("docs/recipes.md", "utf8");
const recipes = [...page.matchAll(/^## ([^\n]+).*?^```bash\n(.*?)^```\n\n```text\n(.*?)^```/gms)];

test("each recipe prints what its page shows", async (t) => {
  assert.equal(recipes.length, page.match(/^## /gm).length);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mcpsh-recipes-")));
  const { shell, places, close } = await startServers(folder, 1);
  t.after(async () => {
    await close();
    rmSync(folder, { recursive: true });
  });
  await shell.run(`DOCS=${places.docs} REPO=${places.repo} SITE=${places.site}`);
  for (const [, title, script, output] of recipes)
    await t.test(title, async () => assert.equal((await shell.run(script)).text, output));
});
