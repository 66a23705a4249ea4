import assert from "node:assert/strict";
import { after, test } from "node:test";
import fc from "fast-check";
import { dump, loadAll } from "js-yaml";
import { readYamlInPieces } from "../../../src/bash/utilities/yq/formats/yaml-pieces.js";
import { readYaml } from "../../../src/bash/utilities/yq/formats/yaml-read.js";
import { createShell } from "../../../src/index.js";
import { samples } from "./samples.js";

const shell = await createShell();
after(() => shell.close());

const pieces = [
  "a",
  "b c",
  " ",
  "\n",
  "\t",
  ": ",
  " #",
  "- ",
  "'",
  '"',
  "\\",
  "*",
  "[",
  "}",
  ",",
  "1",
  "0",
  ".",
  "no",
  "null",
  "é",
  "---",
  "|",
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(""));
const key = text.filter((name) => !/^\d+$/.test(name));
const { value } = fc.letrec((again) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(text, fc.integer(), fc.constantFrom(null, true, false)),
    fc.array(again("value"), { maxLength: 4 }),
    fc.dictionary(key, again("value"), { maxKeys: 4, noNullPrototype: true }),
  ),
}));
const document = fc.record({ first: value, middle: value, last: value }, { noNullPrototype: true });
const layout = fc.record({
  indent: fc.constantFrom(2, 4),
  seqNoIndent: fc.boolean(),
  lineWidth: fc.constantFrom(12, 80),
});
const runs = { seed: 1, numRuns: Number(process.env.RUNS ?? 60) };

test("another parser reads back the YAML that is written", async () => {
  await fc.assert(
    fc.asyncProperty(document, layout, async (data, options) => {
      const script = `yq -p json -I ${options.indent} ${options.seqNoIndent ? "-c" : ""}`;
      assert.deepEqual(loadAll((await shell.run(script, { stdin: JSON.stringify(data) })).stdout), [data]);
      assert.deepEqual(loadAll((await shell.run("yq", { stdin: dump(data, options) })).stdout), [data]);
    }),
    runs,
  );
});

test("-i changes one entry, and leaves the lines of the others as they are", async () => {
  await fc.assert(
    fc.asyncProperty(document, value, layout, async ({ first, middle, last }, fresh, options) => {
      // With wide indentation, a sequence right inside another is laid out in a way that makes the file be printed anew.
      fc.pre(options.indent === 2 || !/[[,]\[/.test(JSON.stringify(middle)));
      const [above, below] = [`# top\n${dump({ first }, options)}`, `# below\n${dump({ last }, options)}`];
      const session = shell.session({ files: { "/tmp/f.yml": above + dump({ middle }, options) + below } });
      const { stdout, stderr } = await session.run(
        `V=$(cat) yq -i '.middle = (strenv(V) | from_json)' /tmp/f.yml; cat /tmp/f.yml`,
        {
          stdin: JSON.stringify(fresh),
        },
      );
      assert.deepEqual(loadAll(stdout), [{ first, middle: fresh, last }], stderr);
      assert.ok(stdout.startsWith(above) && stdout.endsWith(below), stdout);
    }),
    runs,
  );
});

test("YAML that is read in pieces gives what it gives whole", () => {
  let split = 0;
  const check = (source: string, size: number) => {
    const documents = readYamlInPieces(source, size)?.map(({ root }) => root.json);
    if (!documents) return;
    split++;
    assert.deepEqual(
      documents,
      readYaml(source, false).map(({ root }) => root.json),
    );
  };
  for (const name of ["app.yaml", "k8s.yaml", "ci.yaml"])
    for (let size = 1; size < 100; size += 3) check(samples[name], size);
  fc.assert(
    fc.property(fc.array(document, { maxLength: 3 }), layout, fc.integer({ min: 1, max: 60 }), (all, options, size) =>
      check(all.map((data) => dump(data, options)).join("---\n"), size),
    ),
    { ...runs, numRuns: runs.numRuns * 5 },
  );
  assert.ok(split > 150, `only ${split} texts were split`);
});
