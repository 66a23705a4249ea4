import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createShell } from "../../src/index.js";
import { adds, reads, upstream } from "../support/shells.js";

const sources = ["crm", "desk"];
const ownNames = ["get_a", "get-b", "put_a", "drop.b"];
const fullNames = sources.flatMap((source) => ownNames.map((name) => `mcp_${source}_${name}`));

const spellings = [
  (name) => name,
  (name) => `eval '${name}'`,
  (name) => `c=${name}; $c`,
  (name) => `echo 1 | xargs ${name} --id`,
  (name) => `bash -c ${name}`,
  (name) => `echo "$(command ${name})"`,
  (name) => `f() { ${name}; }; f & wait`,
  (name) => `env timeout 9 /usr/bin/${name}`,
  (name) => `echo ${name} > s; source s`,
  (name) => `find s -exec ${name} ';'`,
  (name) => `(trap ${name} EXIT)`,
];

const globs = (...extra) =>
  fc.uniqueArray(fc.constantFrom("*", "mcp_crm_*", "*_get?a", "*b", "*_put_*", ...fullNames, ...extra), {
    maxLength: 2,
  });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const tools = fc.dictionary(fc.constantFrom(...ownNames), fc.constantFrom(reads, adds, undefined), { minKeys: 2 });

const worlds = fc.record({
  catalog: fc.record({ crm: tools, desk: tools }),
  policy: fc.record({
    deny: globs("@destructive"),
    ask: globs("@destructive"),
    readOnly: fc.constantFrom(false, false, true),
  }),
  toolList: maybe(globs()),
  granted: maybe(globs()),
  narrowed: maybe(fc.subarray(sources)),
  skillTools: maybe(fc.subarray(fullNames)),
  approves: fc.boolean(),
  blocked: fc.constantFrom(...fullNames),
  spelling: fc.nat(),
});

/** The policy as the docs state it, written without any of the product's code. */
function judge({ policy, granted, narrowed, skillTools, approves, blocked, toolList }, source, name, annotations) {
  const matches = (patterns) =>
    patterns.some((pattern) =>
      pattern === "@destructive"
        ? annotations === undefined
        : new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", ".*")}$`).test(name),
    );
  const visible =
    (!narrowed || narrowed.includes(source)) &&
    (!granted || matches(granted)) &&
    (!skillTools || skillTools.includes(name)) &&
    (!policy.readOnly || annotations === reads) &&
    !matches(policy.deny);
  return {
    visible,
    runs: visible && name !== blocked && (approves || !matches(policy.ask)),
    isCommand: !toolList || matches(toolList),
  };
}

async function check(world) {
  const { catalog, policy, toolList, granted, narrowed, skillTools, approves, blocked } = world;
  const log = [];
  const shell = await createShell({
    mcpServers: Object.fromEntries(
      sources.map((name) => [name, upstream(catalog[name], { log, label: `mcp_${name}_` })]),
    ),
    policy,
    bashOptions: { toolList },
    scopes: granted && { mine: granted, others: ["*"] },
    skills: [{ slug: "s", instructions: "", options: { allowedToolsNames: skillTools } }],
    hideToolsWithoutSkill: skillTools !== undefined,
    beforeCall: ({ tool }) => (tool === blocked ? { block: "no" } : undefined),
    onApproval: ({ tool }) => approves || tool === "read_skill",
    onWarning() {},
  });
  try {
    const session = shell.session({ caller: { subject: "ana", scopes: ["mine"] }, sources: narrowed });
    const listing = await session.run("help; read_skill s | tee s; help '*'; search -n 20 does; mcp_crm_; mcp_desk_");
    const shown = listing.stdout + listing.stderr + JSON.stringify(await session.definitions());
    const permitted = new Set();
    let turn = world.spelling;
    const attempt = (name) => session.run(spellings[turn++ % spellings.length](name));
    for (const source of sources) {
      for (const [own, annotations] of Object.entries(catalog[source])) {
        const name = `mcp_${source}_${own}`;
        const { visible, runs, isCommand } = judge(world, source, name, annotations);
        assert.equal(shown.includes(name), visible, name);
        if (runs) permitted.add(name);
        const before = log.length;
        await attempt(name);
        await session.call(name, {});
        assert.equal(log.length - before, runs ? 1 + Number(isCommand) : 0, name);
        await attempt(own.replace("_", "-"));
        await attempt(`${source}_${own}`);
      }
    }
    assert.deepEqual(new Set(log), permitted);
  } finally {
    await shell.close();
  }
}

test("a server's own log shows every call that the policy allows, and none that it forbids", async () => {
  await fc.assert(fc.asyncProperty(worlds, check), { seed: 7, numRuns: 120 });
});
