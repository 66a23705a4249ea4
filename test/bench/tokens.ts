// What discovery costs, in o200k tokens. Usage: tokens.ts SHARED_FOLDER
import { createShell } from "../../src/index.js";
import { functionsOf, inflate, printTable, quantile, readCatalogs, sharedFolder, toolsOf } from "./shared-catalogs.js";
import { definitionText, sum, tokensIn } from "./token-count.js";

interface Page {
  json: number;
  help: number;
  isAbridged: boolean;
  isCut: boolean;
}

function row(name: string, pages: Page[]): (string | number)[] {
  const [json, help] = [sum(pages.map((page) => page.json)), sum(pages.map((page) => page.help))];
  const median = quantile(
    pages.map((page) => page.help / page.json),
    0.5,
  );
  const counts = [pages.filter((page) => page.isAbridged).length, pages.filter((page) => page.isCut).length];
  return [name, pages.length, json, help, (help / json).toFixed(3), median.toFixed(2), ...counts];
}

const catalogs = readCatalogs(sharedFolder());
const shell = await createShell({ tools: functionsOf(catalogs) });
const pages = new Map<string, Page[]>();
for (const { name, source, definition } of catalogs.flatMap(toolsOf)) {
  const { text, truncated } = await shell.run(`help ${name}`);
  const page = {
    json: tokensIn(definitionText(definition)),
    help: tokensIn(text),
    isAbridged: /^Abridged/m.test(text),
    isCut: truncated,
  };
  pages.set(source.name, [...(pages.get(source.name) ?? []), page]);
}
await shell.close();
printTable(
  ["Catalog", "Tools", "JSON definitions", "Help pages", "Ratio", "Median ratio", "Abridged", "Cut"],
  [...[...pages].map(([name, ofCatalog]) => row(name, ofCatalog)), row("Total", [...pages.values()].flat())],
);

const rows: (string | number)[][] = [];
for (const size of [10, 10_000]) {
  const sized = await createShell({ tools: functionsOf(inflate(catalogs, size)) });
  const definition = sum((await sized.definitions()).map(definitionText).map(tokensIn));
  const times: number[] = [];
  for (let round = 0; round < 200; round++) {
    const start = performance.now();
    await sized.session().run("true");
    times.push(performance.now() - start);
  }
  rows.push([size, definition, quantile(times, 0.5).toFixed(2)]);
  await sized.close();
}
printTable(["Tools", "The `shell` definition", "A new session and its first command, median ms"], rows);
