import type { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { isListed } from "../catalog/catalog.js";
import type { Rules } from "../catalog/rules.js";
import type { View } from "../catalog/view.js";
import type { RegisteredSkill } from "../protocol/skill.js";
import type { Source } from "../protocol/source.js";
import type { SkillRegistry } from "../skills/registry.js";
import type { SourcePool } from "../sources/pool.js";
import type { Audience, Caller, ToolMode } from "./control.js";
import type { SessionGrants } from "./session-grants.js";

/** What one request sees of the tools and skills. */
export class RequestScope {
  readonly pool: SourcePool;
  readonly skillRegistry: SkillRegistry;
  readonly grants: SessionGrants;
  readonly caller: Caller | undefined;
  readonly sources: readonly string[] | undefined;
  readonly toolMode: ToolMode;

  constructor(
    pool: SourcePool,
    skillRegistry: SkillRegistry,
    grants: SessionGrants,
    audience: Audience & { toolMode: ToolMode },
  ) {
    this.pool = pool;
    this.skillRegistry = skillRegistry;
    this.grants = grants;
    this.caller = audience.caller;
    this.sources = audience.sources;
    this.toolMode = audience.toolMode;
  }

  get rules(): Rules {
    return this.pool.catalog.rules;
  }

  get offersSkills(): boolean {
    const { skillRegistry, rules } = this;
    const hasUse = skillRegistry.mayHoldSkills || rules.settings.hideToolsWithoutSkill === true;
    return hasUse && !rules.deniesByName("read_skill");
  }

  /** It changes when a skill is read or a source lists its tools. */
  view(skills = this.grants.skills): View {
    const { caller, sources } = this;
    return this.pool.catalogFor(caller?.subject).view({ scopes: caller?.scopes ?? [], sources, skills });
  }

  /** The view with every skill active. */
  widestView(): View {
    return this.view(this.rules.skills.map(({ slug }) => slug));
  }

  /** Settles when these sources have listed their tools or failed. */
  listed(budget: Budget, sources: readonly Source[] = this.view().admitted): Maybe<void> {
    const pending = sources.filter((source) => !isListed(source) || source.isStale);
    if (pending.length > 0) return budget.race(Promise.all(pending.map((source) => source.listed()))).then(() => {});
  }

  skills(): ReadonlyMap<string, RegisteredSkill> {
    return this.skillRegistry.within(this.view().admitted);
  }

  /** The loads of remote skills that are not over. */
  pendingSkills(): Promise<void>[] {
    return this.skillRegistry.pending(this.view().admitted);
  }

  /** Why the session sees less than it might. */
  notes(): string[] {
    const { admitted, direct } = this.view();
    const names = admitted.map(({ name }) => name).join(", ");
    return [
      this.sources &&
        `This session is narrowed to ${names ? `the sources: ${names}` : "no sources, so it has no tools"}.`,
      direct.size > 0 && "Some tools are functions of their own, outside the shell.",
      this.offersSkills &&
        `read_skill lists the skills${this.rules.settings.hideToolsWithoutSkill ? ", which reveal more tools" : ""}.`,
    ].filter((note) => typeof note === "string");
  }
}
