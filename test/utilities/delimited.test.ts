import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBytes } from "../../src/bash/text/text.js";
import { TableReader } from "../../src/bash/utilities/shared/delimited.js";

function read(text) {
  const reader = new TableReader(text, { separator: ",", separatorFlag: "--separator" });
  const rows = [reader.header];
  for (let row = reader.next(); row; row = reader.next()) rows.push(row);
  return rows;
}

const clean = 'id,name\n007,"Ann ""A""\nLee"\n2,Zoë\n';
const saved = {
  clean,
  "a byte order mark": `\ufeff${clean}`,
  CRLF: clean.replaceAll("\n", "\r\n"),
  "no last newline": clean.trimEnd(),
  "blank rows": `\n${clean.replace("\n2", "\n\n,\n2")}\n\n`,
  semicolons: clean.replaceAll(",", ";"),
  tabs: clean.replaceAll(",", "\t"),
  "Excel's sep line": `sep=;\n${clean.replaceAll(",", ";")}`,
  "a title": `People\n\n${clean}`,
  "a padded title": `People,\n,\n${clean}`,
  "UTF-16": fromBytes(Buffer.from(`\ufeff${clean}`, "utf16le")),
};

for (const [name, text] of Object.entries(saved)) {
  test(`a table is read the same with ${name}`, () => {
    assert.deepEqual(read(text), [
      ["id", "name"],
      ["007", 'Ann "A"\nLee'],
      ["2", "Zoë"],
    ]);
  });
}

test("what cannot be read as a table is refused with its cause", () => {
  assert.throws(() => read("a,b\n1,2\n3,4,5\n"), /line 3 has 3 fields where the header has 2/);
  assert.throws(() => read("a,b\n1,2\n3\n"), /line 3 has 1 field where/);
  assert.throws(() => read('a,b\n1,"2\n3,4\n'), /line 2: a quoted field is never closed/);
  assert.throws(() => read(fromBytes(Buffer.from("a\nZoë\n", "latin1"))), /not UTF-8/);
});
