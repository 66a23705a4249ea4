// Generated scripts and failure patterns, checked against the server's log and against real bash.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { shellOnStore } from "./store-server.js";

/** Ways to read. Each is a command that prints the value, and says whether it deals with a failure. */
const reads: [(get: string, n: number) => string, isHandled: boolean][] = [
  [(get) => get, false],
  [(get) => `${get} 2>/dev/null`, false],
  [(get) => `${get} | tr a-z A-Z`, false],
  [(get) => `{ ${get} && true; }`, false],
  [(get) => `(${get} || exit 3)`, false],
  [(get) => `{ ${get} | cat || echo never; }`, false],
  [(get) => `{ ${get} || echo default; }`, true],
  [(get) => `if ! ${get}; then echo default; fi`, true],
  [(get) => `{ ${get}; [ $? = 0 ] || echo default; }`, true],
  [(get, n) => `{ v${n}=$(${get}) || v${n}=default; echo "$v${n}"; }`, true],
];

/** Each passes on what a command prints, by another route. */
const routes: ((command: string, n: string) => string)[] = [
  (command) => `echo "<$( ${command} )>"`,
  (command) => `${command} | sed s/^/+/`,
  (command) => `${command} | wc -c`,
  (command) => `cat <( ${command} )`,
  (command) => `${command} | xargs echo`,
  (command) => `cat <<< "$( ${command} )"`,
  (command, n) => `{ ${n}=$( ${command} ); printf '%s\\n' "\${${n}:-empty}"; }`,
  (command, n) => `{ ${n}=(first "$( ${command} )"); echo "\${${n}[1]}"; }`,
  (command, n) => `{ declare -A ${n}; ${n}[k]=$( ${command} ); ${n}[other]=1; echo "\${${n}[k]}"; }`,
  (command, n) => `{ ${n}() { local skip=$1 kept=$2; echo "$kept"; }; ${n} 1 "$( ${command} )"; }`,
  (command, n) => `{ ${command} > ${n}; cp ${n} ${n}.copy; cat ${n}.copy; }`,
  (command, n) => `{ read -r ${n} < <( ${command} ); echo "$${n}"; }`,
];

const writes: ((command: string, id: string) => string)[] = [
  (command, id) => `write --id ${id} --body "$( ${command} )"`,
  (command, id) => `${command} | tr -d '\\n' | write --id ${id} --body-file -`,
  (command, id) => `x=$( ${command} ); write --id ${id} --body "$x"`,
  (command, id) => `x=$( ${command} ); echo ${id} | xargs -I{} write --id {} --body "$x"`,
];

const index = (list) => fc.nat(list.length - 1);
const step = fc.record({
  fails: fc.array(fc.boolean(), { minLength: 1, maxLength: 3 }),
  read: index(reads),
  route: fc.array(index(routes), { maxLength: 3 }),
  write: index(writes),
  isUsed: fc.oneof({ arbitrary: fc.constant(true), weight: 4 }, fc.constant(false)),
});

/** A script of loops, and the ids of the writes that must be refused. */
function scriptOf(steps) {
  const refused = [];
  const lines = steps.map(({ fails, read, route, write, isUsed }, n) => {
    const ids = fails.map((fail, item) => `${fail ? "bad" : "ok"}${n}${item}`);
    const [reader, isHandled] = reads[read];
    const value = route.reduce((command, at, hop) => routes[at](command, `r${n}${hop}`), reader("get --id $id", n));
    if (isUsed && !isHandled) refused.push(...ids.filter((id) => id.startsWith("bad")).map((id) => `w${id}`));
    const body = isUsed ? writes[write](value, "w$id") : `y=$( ${value} ); ${writes[write]("echo fixed", "w$id")}`;
    return `for id in ${ids.join(" ")}; do ${body}; done`;
  });
  return { script: lines.join("\n"), refused };
}

const folder = mkdtempSync(join(tmpdir(), "mcpsh-failures-"));
after(() => rmSync(folder, { recursive: true }));

/** The writes that bash makes in each script. */
function writesInBash(scripts) {
  const programs = {
    get: 'case $2 in bad*) exit 1;; esac; echo "doc-$2"',
    write: 'if [ "$3" = --body ]; then body=$4; else body=$(cat); fi; printf \'%s=%s\\n\' "$2" "$body" >&3',
  };
  for (const [name, text] of Object.entries(programs))
    writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const input = scripts.map((script) => `(\n${script}\n) 3>&1 </dev/null 2>/dev/null; echo ---`).join("\n");
  const printed = execFileSync("bash", {
    input,
    cwd: folder,
    encoding: "utf8",
    env: { PATH: `${folder}:${process.env.PATH}` },
  });
  return printed.split("---\n").map((part) => part.split("\n").filter(Boolean));
}

test("no write carries an unhandled failure, every other is made, and the account agrees with the log", async (t) => {
  const shell = await shellOnStore();
  t.after(() => shell.close());
  const numRuns = Number(process.env.MCPSH_TEST_RUNS ?? 60);
  const cases = fc.sample(fc.array(step, { minLength: 1, maxLength: 3 }), { seed: 14, numRuns }).map(scriptOf);
  const inBash = writesInBash(cases.map(({ script }) => script));
  assert.ok(cases.some(({ refused }) => refused.length > 0));
  for (const [at, { script, refused }] of cases.entries()) {
    const { writes: made, calls, log, text } = await shell.run(script);
    assert.deepEqual(
      made,
      inBash[at].filter((write) => !refused.includes(write.split("=")[0])),
      script,
    );
    assert.deepEqual(
      calls.filter(({ outcome }) => outcome !== "not_run"),
      log,
      script,
    );
    assert.deepEqual(
      calls.filter(({ outcome }) => outcome === "not_run").map((call) => call.arguments.id),
      refused,
      script,
    );
    const failures = log.filter(({ outcome }) => outcome === "error").length;
    if (failures === 0) assert.doesNotMatch(text, /Tool calls/, script);
    else if (log.length > 2 && text.includes("Tool calls"))
      assert.ok(text.includes(failures > 1 ? `Failed (${failures})` : "Failed: "), text);
  }
});
