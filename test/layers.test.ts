import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

/** A folder imports only from those before it. */
const layers = [
  ...["text", "runtime", "io", "fs", "pattern", "command", "utilities", "interpreter"].map((name) => `bash/${name}`),
  ...["protocol", "catalog", "sources", "skills", "policy", "commands", "discovery"].map((name) => `tools/${name}`),
  ...["config", "storage", "library", "cost", "adapters", "gateway", "resident", "cli"].map(
    (name) => `interfaces/${name}`,
  ),
];

/** Scripts nest, so the parts of the interpreter call each other. */
const recursive = "bash/interpreter/";

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && path !== "index.ts");

const textOf = (file) => readFileSync(`src/${file}`, "utf8");

/** Lazy imports count too, and so do types. */
const imports = new Map(
  files.map((file) => {
    const specifiers = textOf(file).match(/(?<=(from |import\(\s*)")\.[^"]+(?=\.js")/g) ?? [];
    return [file, specifiers.map((specifier) => `${posix.join(posix.dirname(file), specifier)}.ts`)];
  }),
);

const layerOf = (file) => layers.findIndex((layer) => file.startsWith(`${layer}/`));

test("every folder has a layer, and imports only from those before it", () => {
  assert.deepEqual(
    files.filter((file) => layerOf(file) < 0),
    [],
  );
  const upward = [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => layerOf(target) > layerOf(file)).map((target) => `${file} imports ${target}`),
  );
  assert.deepEqual(upward, []);
});

test("no import leads back to its file", () => {
  const cycles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (path.includes(file) || done.has(file) || file.startsWith(recursive)) return;
    for (const target of imports.get(file) ?? []) visit(target, [...path, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  assert.deepEqual([...new Set(cycles)], []);
});

test("one name means one type", () => {
  const declared = files.flatMap((file) =>
    [...textOf(file).matchAll(/^(export )?(?:abstract )?(?:class|interface|type) (\w+)/gm)].map(
      ([, isExported, name]) => ({ file, name, isExported }),
    ),
  );
  const core = ["Run", "Shell", "Source", "Job", "Task", "Call", "Options", "Files", "Context", "Session"];
  const exported = new Map(declared.filter((type) => type.isExported).map((type) => [type.name, type]));
  const reused = declared
    .filter((type) => (type.isExported || core.includes(type.name)) && exported.get(type.name) !== type)
    .map(({ file, name }) => `${name} in ${file}`);
  assert.deepEqual(reused, []);
});
