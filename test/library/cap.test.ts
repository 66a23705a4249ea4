import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { openShell } from "../support/shells.js";

test("text is both streams in the order written, then the status", async () => {
  const shell = await openShell();
  const result = await shell.run("echo a; echo b >&2; printf c; exit 3");
  assert.deepEqual(result, {
    text: "a\nb\nc\n[exit 3]",
    stdout: "a\nc",
    stderr: "b\n",
    exitCode: 3,
    timedOut: false,
    truncated: false,
    attachments: [],
    calls: [],
  });
});

test("output of exactly the cap is whole, and one more character is cut", async () => {
  const shell = await openShell();
  assert.equal((await shell.run("printf %4096s")).truncated, false);
  assert.equal((await shell.run("printf %4097s")).truncated, true);
});

test("cut output is saved whole, and the end of stderr survives", async () => {
  const shell = await openShell();
  const { text, stdout } = await shell.run("echo early >&2; seq 100000; echo late >&2; false");
  assert.ok(text.length <= 4096 && text.length > 4000);
  assert.match(
    text,
    /^1\n2\n.*588895 chars in 100000 lines.* \/home\/workspace\/\.out\/1\].*early\nlate\n\[exit 1\]$/s,
  );
  assert.equal(stdout.length, 588895);
  assert.equal((await shell.run("seq 100000 | cmp - .out/1 && echo same")).text, "same\n");
});

test("a flood on stderr leaves room for stdout, and is saved too", async () => {
  const shell = await openShell();
  const { text } = await shell.run("seq 9999 >&2; echo answer");
  assert.match(text, /^answer\n\[stderr cut.*\.out\/1\.err\]\n.*\n9999\n$/s);
  assert.equal((await shell.run("head -1 .out/1.err")).text, "1\n");
});

test("cut JSON shows its shape and a jq line that works", async () => {
  const shell = await openShell();
  const { text } = await shell.run(`jq -nc '{rows: [range(2000) | {id: ., name: "x"}]}'`);
  assert.match(text, /rows:\[2000 × /);
  const tried = await shell.run(/^Try: (.*)$/m.exec(text)[1]);
  assert.match(tried.text, /^\{"id":0,"name":"x"\}\n/);
});

test("raw bytes become U+FFFD for the reader, and stay exact in the saved file", async () => {
  const shell = await openShell();
  assert.equal((await shell.run("printf 'a\\xff'; printf '\\xc3'; printf '\\xa9\\xc3'")).text, "a\ufffdé\ufffd");
  await shell.run("head -c 20000 /dev/urandom | tee noise");
  assert.equal((await shell.run("cmp noise .out/1")).exitCode, 0);
});

test("old saved outputs make way for new ones and for the script's files", async () => {
  const shell = await openShell({ limits: { storageSize: 100_000 } });
  for (let call = 0; call < 4; call++) await shell.run("printf %30000s");
  assert.equal((await shell.run("ls .out")).text, "2\n3\n4\n");
  assert.equal((await shell.run("printf %50000s > mine; ls .out")).text, "4\n");
  assert.match((await shell.run("printf %90000s")).text, /no room to save/);
  assert.equal((await shell.run("ls .out; wc -c < mine")).text, "4\n50000\n");
});

test("endless output ends at outputSize", async () => {
  const shell = await openShell({ limits: { outputSize: 50_000 } });
  const { exitCode, stdout, text } = await shell.run("yes; echo after");
  assert.deepEqual([exitCode, stdout.length], [125, 50_000]);
  assert.match(text, /limits\.outputSize.*\n\[exit 125\]$/);
});

test("text never passes the cap or splits a character", async () => {
  const piece = fc.constantFrom("a", "\n", "😀", "é", '{"k":[1,2]}\n');
  const stream = fc
    .array(fc.tuple(piece, fc.nat(300)), { maxLength: 4 })
    .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(""));
  const property = fc.asyncProperty(
    stream,
    stream,
    fc.integer({ min: 1, max: 900 }),
    fc.nat(1),
    async (out, err, maxOutputChars, code) => {
      const shell = await openShell({ maxOutputChars, files: { out, err } });
      const { text, stdout, truncated } = await shell.run(`cat out; cat err >&2; exit ${code}`);
      assert.ok(text.length <= maxOutputChars && text.isWellFormed());
      assert.equal(stdout, out);
      if (!truncated) assert.ok(text.startsWith(out + err));
      if (maxOutputChars < 200) return;
      assert.ok(text.includes(err.slice(-20).toWellFormed().replace("\ufffd", "")));
      assert.equal(text.endsWith("[exit 1]"), code === 1);
      if (!text.includes(out)) assert.ok(text.includes("/home/workspace/.out/1"));
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

test("the parts that a notice lists make up the rest of a document, with nothing skipped or repeated", async () => {
  const documents = [
    Array.from({ length: 3000 }, (_, at) => `line ${at}\n`).join(""),
    "é😀 one long line ".repeat(900),
    `${"short\n".repeat(100)}${"x".repeat(9000)}\n${"a longer line of prose\n".repeat(300)}no newline`,
  ];
  for (const [maxRequestedOutputChars, document] of [undefined, 6000, 50_000].flatMap((most) =>
    documents.map((text) => [most, text]),
  )) {
    const shell = await createShell({ files: { document }, maxRequestedOutputChars });
    const call = async (args) => (await shell.call("shell", args)).content[0].text;
    const first = await call({ command: "cat document" });
    const [shown, notice] = first.split("[Output cut.");
    const maxChars = Number(/"maxChars": (\d+)/.exec(notice)?.[1]) || undefined;
    let rest = "";
    for (const command of notice.match(/^(sed|tail) .*/gm)) rest += await call({ command, maxChars });
    assert.ok(first.length <= 4096);
    assert.ok([shown + rest, shown.slice(0, -1) + rest].includes(document), notice);
    await shell.close();
  }
});

test("maxChars counts only where the operator allows it, and only so far", async () => {
  const lengthWith = async (options, maxChars) => {
    const shell = await createShell(options);
    const { content } = await shell.call("shell", { command: "seq 100000", maxChars });
    const [{ inputSchema }] = await shell.definitions();
    return [Math.ceil(content[0].text.length / 1000), "maxChars" in inputSchema.properties];
  };
  assert.deepEqual(await lengthWith({}, 20_000), [5, false]);
  for (const [asked, thousands] of [
    [20_000, 20],
    [90_000, 30],
    [null, 5],
    [0, 5],
    ["junk", 5],
  ]) {
    assert.deepEqual(await lengthWith({ maxRequestedOutputChars: 30_000 }, asked), [thousands, true]);
  }
});
