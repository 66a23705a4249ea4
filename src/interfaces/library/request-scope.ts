import type { View } from "../../tools/catalog/view.js";
import type { Caller } from "../../tools/policy/control.js";
import type { RegisteredSkill } from "../../tools/skills/registry.js";
import type { Engine } from "./engine.js";
import type { Audience, ToolMode } from "./types.js";

/** A session's active skills. */
export interface SkillSlot {
  readonly active: readonly string[];
  activate(slugs: readonly string[]): void;
}

/** What one request sees: its own audience laid over its session's. */
export class RequestScope {
  readonly engine: Engine;
  readonly slot: SkillSlot;
  readonly caller: Caller | undefined;
  readonly sources: readonly string[] | undefined;
  readonly toolMode: ToolMode;

  constructor(engine: Engine, slot: SkillSlot, session: Audience, request: Audience) {
    this.engine = engine;
    this.slot = slot;
    this.caller = request.caller ?? session.caller;
    this.sources = request.sources?.filter((name) => session.sources?.includes(name) ?? true) ?? session.sources;
    this.toolMode = request.toolMode ?? session.toolMode ?? engine.config.toolMode ?? "normal";
  }

  get offersSkills(): boolean {
    const { skills, config, catalog } = this.engine;
    return (skills.mayHoldSkills || config.hideToolsWithoutSkill === true) && !catalog.rules.deniesByName("read_skill");
  }

  view(skills = this.slot.active): View {
    const catalog = this.engine.callerCatalogs.get(this.caller?.subject) ?? this.engine.catalog;
    return catalog.view({ scopes: this.caller?.scopes ?? [], sources: this.sources, skills });
  }

  /** The view with every skill active. */
  widestView(): View {
    return this.view(this.engine.catalog.rules.skills.map(({ slug }) => slug));
  }

  skills(): Map<string, RegisteredSkill> {
    return this.engine.skills.within(this.view().admitted);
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
        `read_skill lists the skills${this.engine.config.hideToolsWithoutSkill ? ", which reveal more tools" : ""}.`,
    ].filter((note) => typeof note === "string");
  }
}
