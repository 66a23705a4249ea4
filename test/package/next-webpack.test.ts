// With webpack, Next.js uses another file tracer. The build is slow, so it has a file of its own to run beside the others.
import { test } from "node:test";
import { askStandalone, nextPackages } from "./next.js";
import { assertAllWorked, projectWith } from "./project.js";

test("a Next.js standalone build by webpack works with serverExternalPackages", async () => {
  const project = await projectWith(...nextPackages);
  assertAllWorked(await askStandalone(project, { serverExternalPackages: ["mcpsh"] }, "--webpack"));
});
