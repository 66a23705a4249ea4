import { count } from "../../../bash/text/prose.js";
import { type Launch, ownName } from "../../config/clients/client.js";
import { codex } from "../../config/clients/codex.js";
import { notCarried } from "../../config/clients/translate.js";
import { editToml } from "../../config/edit/toml.js";
import { shown } from "../../cost/layout.js";
import type { Batch } from "./batches.js";
import { mayStart, type StartResults } from "./survey.js";

/** What came of each file. */
export function fileLines(batches: Batch[], isSwapping: boolean): string[] {
  return batches
    .filter(({ servers, left }) => servers.length + left.size > 0)
    .flatMap(({ setup, layer, servers, left }) => [
      `${layer.path} (${setup.client.name}): ${servers.map(({ name }) => shown(name)).join(", ") || "none"}`,
      ...[
        ...[...left].map(([name, reason]) => `${name} ${isSwapping ? "stays direct" : "is left out"}: ${reason}.`),
        ...servers.flatMap(({ name, inexact }) => inexact.map((rule) => notCarried(name, rule))),
      ].map((line) => `  ${shown(line, 400)}`),
    ]);
}

export function startLines(batches: Batch[], findings: StartResults): string[] {
  const unreviewed = batches.flatMap((batch) => batch.servers.filter((entry) => !mayStart(entry, batch)));
  const failed = batches
    .flatMap(({ servers }) => servers)
    .flatMap((entry) => (findings.get(entry)?.failure ? `${shown(entry.name)}: ${findings.get(entry)?.failure}` : []));
  if (unreviewed.length === 0) return failed;
  return [
    ...failed,
    `Copied without a test start, since a file in this folder defines them: ${unreviewed.map(({ name }) => shown(name)).join(", ")}.`,
    "Check their commands in the config, and give each a description there.",
  ];
}

const newSettings = [
  "It lets the model ask for up to 50,000 characters of output (maxRequestedOutputChars),",
  "and lets a script go on for up to 30 minutes as a job (jobTimeoutMs).",
];

export function configLines(target: string, isNew: boolean, batches: Batch[], asks: string[]): string[] {
  const { size } = new Set(batches.flatMap(({ servers }) => servers.map(({ name }) => name)));
  const taken = size > 0 ? `Took in ${count(size, "server")}.` : 'No servers were found: add yours under "mcpServers".';
  const approvals = [
    `Tools of these classes need your approval, unless you had allowed them: ${[...new Set(asks)].join(", ")}.`,
    'Once a client allows shell, all other tools run without asking. To be asked about those too, add "*" to policy.ask.',
  ];
  return [
    `${isNew ? "Wrote" : "Updated"} ${target}. ${taken}`,
    ...(isNew ? newSettings : []),
    ...(asks.length > 0 ? approvals : []),
  ];
}

export function pasteLines(launch: Launch): string[] {
  const { command, args, env } = launch;
  const entry = { command, args, ...(Object.keys(env).length > 0 && { env }) };
  return [
    "Run mcpsh init --apply to put mcpsh in your clients in place of those servers.",
    'Or paste this into a client\'s config yourself (VS Code calls the key "servers"):',
    JSON.stringify({ mcpServers: { [ownName]: entry } }, null, 2),
    "For Codex:",
    editToml("", ["mcp_servers", ownName], { ...codex.ownEntry?.(launch), env: entry.env }, "\n").trimEnd(),
    ...(launch.variables.length > 0 ? [`These variables must reach that entry: ${launch.variables.join(", ")}.`] : []),
    "mcpsh answers within 60 s, so the client's own timeout for a tool must be longer than that.",
  ];
}

export function swappedLines(swapped: Batch[]): string[] {
  if (swapped.length === 0) return ["There are no new servers to take in."];
  const shared = swapped.filter(({ layer }) => layer.folder && layer.path.startsWith(layer.folder));
  return [
    ...shared.map(({ layer }) => `${layer.path} now has paths of this machine. Check it before you commit it.`),
    `Restart ${[...new Set(swapped.map(({ setup }) => setup.client.name))].join(", ")}. To go back, run mcpsh init --undo.`,
  ];
}
