import type { LoadedSkill, Skill } from "../protocol/skill.js";
import type { Source, ToolDefinition } from "../protocol/source.js";
import { compileGlobs, compileRestrictions, matchesAny, mayWrite, specificity, type ToolGlob } from "./globs.js";
import { type NamedTool, prefixOf, wordOf } from "./names.js";

export interface RuleSettings {
  tools?: readonly { name: string }[];
  bashOptions?: { toolList?: readonly string[]; toolExclusionMode?: "WhiteList" | "BlackList" };
  policy?: {
    deny?: readonly string[];
    ask?: readonly string[];
    allow?: readonly string[];
    askBy?: "mcpsh" | "client";
    readOnly?: boolean;
  };
  scopes?: Record<string, readonly string[]>;
  hideToolsWithoutSkill?: boolean;
  alwaysVisibleTools?: readonly string[];
}

/** What makes one session's view of the catalog differ from another's. */
export interface Viewpoint {
  readonly scopes: readonly string[];
  /** `undefined` is every source. */
  readonly sources: readonly string[] | undefined;
  /** The slugs of the active skills. */
  readonly skills: readonly string[];
}

/** The first rule that hides a tool. The caller may be told of the last three, but not of the first two. */
export type Refusal = "narrowed" | "scope" | "deny" | "readOnly" | "skill";

interface Globs {
  toolList: ToolGlob[] | undefined;
  deny: ToolGlob[];
  ask: ToolGlob[];
  allow: ToolGlob[];
  scopes: Map<string, ToolGlob[]> | undefined;
}

/** Decides where a tool appears and who may run it. */
export class Rules {
  readonly settings: RuleSettings;
  readonly skills: readonly LoadedSkill[];
  private readonly globs: Globs;

  private constructor(settings: RuleSettings, skills: readonly LoadedSkill[], globs: Globs) {
    this.settings = settings;
    this.skills = skills;
    this.globs = globs;
  }

  static async compile(settings: RuleSettings, skills: readonly LoadedSkill[]): Promise<Rules> {
    const { bashOptions, policy, scopes } = settings;
    const functions = (settings.tools ?? []).map(({ name }) => name);
    const granted = new Map<string, ToolGlob[]>();
    for (const [scope, patterns] of Object.entries(scopes ?? {})) {
      granted.set(scope, await compileGlobs(patterns, { exactly: true }));
    }
    return new Rules(settings, skills, {
      toolList: bashOptions?.toolList && (await compileGlobs(bashOptions.toolList)),
      deny: await compileRestrictions(policy?.deny, functions),
      ask: await compileRestrictions(policy?.ask, functions),
      allow: await compileGlobs(policy?.allow),
      scopes: scopes && granted,
    });
  }

  get allowsDirectTools(): boolean {
    return this.globs.toolList !== undefined || this.clientAsks;
  }

  /** Every pattern, with the config key that holds it. */
  get patterns(): [key: string, glob: ToolGlob][] {
    const { toolList = [], deny, ask, allow, scopes = [] } = this.globs;
    const lists: [string, ToolGlob[]][] = [
      ["bashOptions.toolList", toolList],
      ["policy.deny", deny],
      ["policy.ask", ask],
      ["policy.allow", allow],
      ...[...scopes].map(([scope, globs]): [string, ToolGlob[]] => [`scopes.${scope}`, globs]),
    ];
    return lists.flatMap(([key, globs]) => globs.map((glob): [string, ToolGlob] => [key, glob]));
  }

  isCommand(tool: NamedTool): boolean {
    const { toolList } = this.globs;
    if (this.clientAsks && this.asks(tool)) return false;
    return !toolList || matchesAny(toolList, tool) !== (this.settings.bashOptions?.toolExclusionMode === "BlackList");
  }

  /** For mcpsh's own functions, which a wide pattern is not meant to catch. */
  deniesByName(name: string): boolean {
    return this.settings.policy?.deny?.includes(name) ?? false;
  }

  needsApproval(tool: NamedTool): boolean {
    return !this.clientAsks && this.asks(tool);
  }

  /** Whether the source is within the session's reach, whatever its tools turn out to be. */
  admits(source: Source, { scopes, sources }: Viewpoint): boolean {
    const granted = this.grantedBy(scopes);
    return (sources?.includes(source.name) ?? true) && (granted?.some((glob) => glob.reaches(source)) ?? true);
  }

  /** Gives the judge of tools for one viewpoint. */
  judge({ scopes, sources, skills }: Viewpoint): (tool: NamedTool) => Refusal | undefined {
    const { policy, hideToolsWithoutSkill, alwaysVisibleTools = [] } = this.settings;
    const granted = this.grantedBy(scopes);
    const active = this.skills.filter(({ slug }) => skills.includes(slug));
    const revealed = new Set([...alwaysVisibleTools, ...active.flatMap(toolNamesOf)].map(comparable));
    return (tool) => {
      if (sources && !sources.includes(tool.source.name)) return "narrowed";
      if (granted && !matchesAny(granted, tool)) return "scope";
      if (matchesAny(this.globs.deny, tool)) return "deny";
      if (policy?.readOnly && mayWrite(tool.definition)) return "readOnly";
      return hideToolsWithoutSkill && !revealed.has(comparable(tool.name)) ? "skill" : undefined;
    };
  }

  skillsRevealing(tool: NamedTool): Skill[] {
    return this.skills.filter((skill) => toolNamesOf(skill).map(comparable).includes(comparable(tool.name)));
  }

  /** A tool that needs approval is then a function of its own, which the client asks about. */
  private get clientAsks(): boolean {
    return this.settings.policy?.askBy === "client";
  }

  private asks(tool: NamedTool): boolean {
    if (needsInteraction(tool.definition)) return true;
    const best = (globs: ToolGlob[]): number =>
      globs.reduce((most, glob) => (glob.matches(tool) ? Math.max(most, specificity(glob.pattern)) : most), -1);
    const ask = best(this.globs.ask);
    return ask >= 0 && ask >= best(this.globs.allow);
  }

  private grantedBy(scopes: readonly string[]): ToolGlob[] | undefined {
    const known = this.globs.scopes;
    return known && scopes.flatMap((scope) => known.get(scope) ?? []);
  }
}

/** Whether the server itself says that a person must approve every call of the tool. */
export function needsInteraction({ _meta }: ToolDefinition): boolean {
  return (_meta as Record<string, unknown> | undefined)?.["anthropic/requiresUserInteraction"] === true;
}

/** Claude Code's `mcp__SERVER__TOOL` also stands for our name for that tool. */
export function toolNamesOf(skill: Skill): readonly string[] {
  const names = skill.options?.allowedToolsNames ?? [];
  return names.flatMap((name) => (name.startsWith("mcp__") ? [name, name.replace(/^mcp__(.+?)__/, "mcp_$1_")] : name));
}

/** Skills name tools exactly, ignoring case. */
export function comparable(name: string): string {
  return wordOf(name).toLowerCase();
}

export const extraKinds = ["resources", "prompts"] as const;

/** A source's resources and its prompts are each judged as one read-only tool, such as `mcp_crm_resources`. */
export function extraTool(source: Source, kind: (typeof extraKinds)[number]): NamedTool {
  const name = `${prefixOf(source) || `mcp_${wordOf(source.name)}_`}${kind}`;
  const definition = { name: kind, inputSchema: {}, annotations: { readOnlyHint: true } };
  return { name, plainName: name, source, definition };
}
