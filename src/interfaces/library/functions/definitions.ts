import { atMost } from "../../../bash/runtime/waiting.js";
import { cleanText, firstSentence, shortList } from "../../../bash/text/prose.js";
import { mayDestroy, mayWrite } from "../../../tools/catalog/globs.js";
import { type NamedTool, wordOf } from "../../../tools/catalog/names.js";
import type { RequestScope } from "../../../tools/policy/request-scope.js";
import type { Source, ToolAnnotations, ToolDefinition } from "../../../tools/protocol/source.js";
import { briefSkillList } from "../../../tools/skills/listing.js";
import { mountPoint } from "../../config/mounts.js";
import type { Config } from "../../config/schema.js";
import { allowsJobs } from "../jobs/time-limits.js";

/** What the names may cost. A token is at least a byte. */
const maxSourceTokens = 90;
/** Mounts, the argument `maxChars` and the words on jobs take their room from the names. */
const maxMountTokens = 65;
const maxCharsTokens = 19;
const jobsTokens = 6;
/** How long a listing waits for sources that could only change the annotations of `shell`. */
const annotationPatienceMs = 1500;

const readSkillSchema = {
  type: "object",
  properties: { slugs: { type: "array", items: { type: "string" } } },
  required: ["slugs"],
};

const findTools: ToolDefinition = {
  name: "find_tools",
  description: "Get the full definitions of tools before calling them: by exact names, or the best 10 for a query.",
  inputSchema: {
    type: "object",
    properties: { names: { type: "array", items: { type: "string" } }, query: { type: "string" } },
  },
  annotations: { readOnlyHint: true },
};

/** The functions to list, from what the sources have said so far. */
export function definitionsFor(scope: RequestScope, config: Config): ToolDefinition[] {
  const direct = [...scope.view().direct];
  const inSearchMode = scope.toolMode === "search";
  return [
    shellDefinition(scope, config),
    ...(scope.offersSkills ? [readSkillDefinition(scope)] : []),
    ...(inSearchMode ? [findTools] : []),
    ...direct.map(inSearchMode ? briefDefinition : fullDefinition),
  ];
}

/** Waits, for at most `patienceMs`, for the sources whose answers could change the definitions. */
export async function settleDefinitions(scope: RequestScope, patienceMs: number): Promise<void> {
  const { rules } = scope;
  const { admitted } = scope.view();
  const listings = admitted.filter(({ status }) => status.state === "starting").map((source) => source.listed());
  const needed = [...scope.pendingSkills(), ...(rules.allowsDirectTools ? listings : [])];
  if (needed.length > 0) await atMost(patienceMs, Promise.all([...needed, ...listings]));
  else if (listings.length > 0 && !rules.settings.policy?.readOnly) {
    const isDecided = (): boolean => scope.widestView().commands.some((tool) => mayDestroy(tool.definition));
    const decided = new Promise<void>((resolve) => {
      for (const listing of [Promise.resolve(), ...listings]) void listing.then(() => isDecided() && resolve());
    });
    await atMost(Math.min(patienceMs, annotationPatienceMs), Promise.race([decided, Promise.all(listings)]));
  }
}

export function fullDefinition({ name, definition }: NamedTool): ToolDefinition {
  return { ...definition, name };
}

function briefDefinition({ name, definition: { description, annotations } }: NamedTool): ToolDefinition {
  return {
    name,
    description: firstSentence(description, 120),
    inputSchema: { type: "object" },
    ...(annotations && { annotations }),
  };
}

/** The text depends on the config alone, never on a tool list, so that prompt caches hold. */
function shellDefinition(scope: RequestScope, config: Config): ToolDefinition {
  const { timeoutMs, maxOutputChars, maxRequestedOutputChars } = config;
  const maxChars = { type: "integer", description: `Output cap, up to ${maxRequestedOutputChars}` };
  return {
    name: "shell",
    description: `Run bash, with your tools as commands${sourcesClause(scope, config)}.
Find one with \`search WORDS\` or \`help [SOURCE]\`; \`COMMAND --help\` shows its flags. Call it as \`COMMAND --flag value\`, with JSON for objects and arrays, or \`--flag-file PATH\` (- is stdin); it prints its result.
Do many steps in one call with pipes, loops, jq, grep, sed, awk, sqlite3 and yq (YAML, CSV, XML, HTML), printing only what you need. Output past ${maxOutputChars} characters is cut and saved to a file. A call may take ${timeoutMs / 1000} s${jobsClause(config)}.
Variables, functions and files last between calls. Files are virtual${mountsClause(config)}: only tools reach the user's paths or the network. There is no git, curl, python or node.`,
    inputSchema: {
      type: "object",
      properties: { command: { type: "string" }, ...(maxRequestedOutputChars && { maxChars }) },
      required: ["command"],
    },
    annotations: annotationsOfShell(scope, config),
  };
}

function mountsClause({ mounts }: Config): string {
  if (mounts.length === 0) return "";
  const places = mounts.map(({ path, at, writable }) => `${mountPoint(path, at)}${writable ? "" : " (read-only)"}`);
  const clauseOf = (shown: number): string => ` but for the host's ${shortList(places, shown)}`;
  const shown = [3, 2, 1].find((count) => tokensAtMost(clauseOf(count)) <= maxMountTokens);
  return shown ? clauseOf(shown) : " but for some host folders";
}

/** A token is at least a byte, and a run of small letters takes at most one for each two. */
function tokensAtMost(text: string): number {
  return Buffer.byteLength(text.replace(/ ?[a-z]{2}/g, "x"));
}

function jobsClause(config: Config): string {
  if (!allowsJobs(config)) return ", and nothing outlives it";
  return `; ${config.jobTimeoutMs ? "" : "some "}slow tools then go on as jobs to wait for`;
}

function sourcesClause(scope: RequestScope, config: Config): string {
  const { mcpServers } = config;
  if (scope.sources?.length === 0) return " (none now: this session has no sources)";
  const names = scope
    .view()
    .admitted.filter(({ name }) => Object.hasOwn(mcpServers, name))
    .map(({ name }) => wordOf(name));
  let tokens = tokensAtMost(mountsClause(config));
  if (config.maxRequestedOutputChars) tokens += maxCharsTokens;
  if (allowsJobs(config)) tokens += jobsTokens;
  const listOf = (label: string, words: string[]): string[] => {
    const fitting = words.filter((word) => {
      tokens += Buffer.byteLength(word) + 2;
      return tokens <= maxSourceTokens;
    });
    return fitting.length > 0 ? [`${label}: ${shortList(words, fitting.length)}`] : [];
  };
  // A list of sources reads as complete, so the app's functions are named beside it. Active skills change nothing here.
  const mayHaveFunctions = names.length > 0 && config.tools.length > 0;
  const functions = mayHaveFunctions
    ? scope.view([]).commands.filter(({ source }) => !Object.hasOwn(mcpServers, source.name))
    : [];
  const lists = [
    ...listOf("sources", names),
    ...listOf(
      "also",
      functions.map(({ name }) => name),
    ),
  ];
  return lists.length > 0 ? ` (${lists.join("; ")})` : "";
}

/** They cover what any skill could reveal, so that reading one changes nothing here. A source not yet listed may do anything. */
function annotationsOfShell(scope: RequestScope, { mounts }: Config): ToolAnnotations {
  if (mounts.some(({ writable }) => writable)) return { readOnlyHint: false, destructiveHint: true };
  const { commands, admitted } = scope.widestView();
  const isUnknown =
    !scope.rules.settings.policy?.readOnly &&
    admitted.some(({ status, tools }) => tools.length === 0 && ["starting", "failed"].includes(status.state));
  return {
    readOnlyHint: !isUnknown && !commands.some(({ definition }) => mayWrite(definition)),
    destructiveHint: isUnknown || commands.some(({ definition }) => mayDestroy(definition)),
  };
}

export function readSkillDefinition(scope: RequestScope): ToolDefinition {
  const purpose =
    "Read the skills that fit the task before starting it. They become the active skills, with their tools";
  return {
    name: "read_skill",
    description: [
      `${purpose}, in place of any before; [] clears them.`,
      ...briefSkillList([...scope.skills().values()]),
    ].join("\n"),
    inputSchema: readSkillSchema,
    annotations: { readOnlyHint: true },
  };
}

export async function instructionsFor(
  scope: RequestScope,
  { mcpServers }: Config,
  patienceMs: number,
): Promise<string> {
  const trusted = (): Source[] => scope.view().sources.filter(({ name }) => mcpServers[name]?.allowClientInstructions);
  if (trusted().length === 0) return "";
  await atMost(patienceMs, Promise.all(trusted().map((source) => source.listed())));
  return trusted()
    .filter(({ instructions }) => instructions)
    .map(({ name, instructions }) => `# ${name}\n${cleanText(instructions)}`)
    .join("\n\n");
}
