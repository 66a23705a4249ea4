import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { fromBytes, toBytes } from "../../src/bash/text/text.js";
import { createShell } from "../../src/index.js";

const settings = { seed: 1, numRuns: 40 };

async function run(script, stdin = "", options = {}) {
  const shell = await createShell(options);
  const result = await shell.run(script, { stdin });
  await shell.close();
  return result;
}

/** A result's stdout is valid Unicode, so raw bytes are compared in base64. */
async function assertBytes(script, stdin, expected) {
  assert.equal((await run(`{ ${script}; } | base64 -w0`, stdin)).stdout, toBytes(expected).toString("base64"));
}

const asText = (lines) => lines.map((line) => `${line}\n`).join("");

test("wc counts the same words with and without -L, which reads a character at a time", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."aaa!~   \t\n\r\b\x0e\x1f\x7fé"), maxLength: 12 });
  const long = fc
    .sample(fc.string({ unit: fc.constantFrom(..."ab \n") }), { seed: 1, numRuns: 300 })
    .join("")
    .repeat(99);
  const files = Object.fromEntries([long, ...fc.sample(text, { seed: 1, numRuns: 300 })].entries());
  const script = (flags) => `wc ${flags} * | awk '{ print $1, $2 }'`;
  assert.equal((await run(script("-wm"), "", { files })).stdout, (await run(script("-wmL"), "", { files })).stdout);
});

describe("sort", () => {
  test("agrees with byte order on lines that share long prefixes", () => {
    const line = fc.string({ unit: fc.constantFrom("a", "aaaaaa", "\0", "ｚ", "🎉", "\udcff"), maxLength: 6 });
    const agrees = async (lines) => {
      const expected = lines.map(toBytes).sort(Buffer.compare).map(fromBytes);
      await assertBytes("sort", asText(lines), asText(expected));
    };
    return fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 300, size: "max" }), agrees), settings);
  });

  test("keeps the order of equal keys among thousands of lines, also in reverse", async () => {
    const key = fc.string({ unit: fc.constantFrom("a", "b", "é", "\0", "c".repeat(70)), maxLength: 5 });
    const lines = fc.sample(key, { seed: 1, numRuns: 5000 }).map((text, index) => `${text},${index}`);
    const keyOf = (line) => Buffer.from(line.split(",")[0]);
    for (const [flag, sign] of [
      ["", 1],
      ["r", -1],
    ] as const) {
      const expected = lines.toSorted((left, right) => sign * Buffer.compare(keyOf(left), keyOf(right)));
      assert.equal(
        (await run(`sort -s -t, -k1,1${flag} | md5sum`, asText(lines))).stdout,
        (await run("md5sum", asText(expected))).stdout,
      );
    }
  });

  test("-n orders whole numbers of any length", () => {
    const number = fc.oneof(fc.bigInt(-99n, 99n), fc.bigInt(2n ** 63n, 2n ** 63n + 9n), fc.bigInt());
    const agrees = async (numbers) => {
      const expected = numbers.toSorted((left, right) => Number(left - right));
      assert.equal((await run("sort -n", asText(numbers))).stdout, asText(expected));
    };
    return fc.assert(fc.asyncProperty(fc.array(number, { maxLength: 100, size: "max" }), agrees), settings);
  });

  test("takes a million lines by default", async () => {
    const { stdout } = await run("seq 1000000 | rev | sort -n | tail -1");
    assert.equal(stdout, "999999\n");
  });
});

describe("binary data", () => {
  for (const script of [
    "base64 | base64 -d",
    "xxd | xxd -r",
    "xxd -p | xxd -r -p",
    "tr '\\0-\\377' '\\200-\\377\\0-\\177' | tr '\\0-\\377' '\\200-\\377\\0-\\177'",
    "cat > f; head -c 7 f; tail -c +8 f",
    "cat > f; head -n -1 f; tail -n 1 f",
    "split -b 5; cat x*",
  ]) {
    test(`survives ${script}`, () => {
      const piece = fc.oneof(fc.uint8Array({ minLength: 1 }), fc.constantFrom("\n", "é", "🎉").map(toBytes));
      const survives = async (pieces) => {
        const data = fromBytes(Buffer.concat(pieces));
        await assertBytes(script, data, data);
      };
      return fc.assert(fc.asyncProperty(fc.array(piece, { minLength: 1 }), survives), settings);
    });
  }
});

describe("limits", () => {
  const limits = { memorySize: 1_000_000, valueSize: 1_000_000 };

  for (const script of [
    "yes | sort",
    "yes | tac",
    "yes | shuf",
    "yes | column -t",
    "yes | tail -n 999999999",
    "yes | head -n -999999999",
    "join <(yes) <(yes)",
    "shuf -i 1-1000000000000 > /dev/null",
    "cut -f2 /dev/zero",
    "echo a | nl -w 2000000000",
    "printf '\\t' | expand -t 2000000000",
    "numfmt --padding=2000000000 1",
    "echo 'ffffffffff: 41' | xxd -r",
  ]) {
    test(`${script} stops at a named limit`, async () => {
      const { exitCode, stderr } = await run(script, "", { limits });
      assert.equal(exitCode, 125);
      assert.match(stderr, /limits\.(memory|value)Size/);
    });
  }

  for (const filter of ["tail -c 1", "cut -c1", "fold", "tr -d y", "wc", "base64"]) {
    test(`${filter} streams a line past the size limits`, async () => {
      const { exitCode } = await run(`head -c 3000000 /dev/zero | ${filter} > /dev/null`, "", { limits });
      assert.equal(exitCode, 0);
    });
  }
});
