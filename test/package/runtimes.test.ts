import { test } from "node:test";
import { assertAllWorked, projectWith, run } from "./project.js";

const project = await projectWith("bun@1.5.0", "deno@2.9.6");

for (const [runtime, ...args] of [["bun"], ["deno", "run", "--allow-all"]]) {
  test(`the library works on ${runtime}`, async () => {
    assertAllWorked(JSON.parse(await run(project, `node_modules/.bin/${runtime}`, ...args, "main.js")));
  });
}
