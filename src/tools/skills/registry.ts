import { wordOf } from "../catalog/names.js";
import type { LoadedSkill, RegisteredSkill } from "../protocol/skill.js";
import type { Source } from "../protocol/source.js";

/** The skills that can be read: those of the config, then those of the servers with `allowRemoteSkills`. */
export class SkillRegistry {
  private own: readonly RegisteredSkill[] = [];
  private servers: readonly Source[] = [];
  private readonly onChange: () => void;
  /** By the source's name, since each caller of a gateway may have their own `Source` for it. */
  private readonly remote = new Map<string, RegisteredSkill[]>();
  /** What `within` gave, by the names of the servers whose skills it holds. */
  private readonly lists = new Map<string, ReadonlyMap<string, RegisteredSkill>>();
  private readonly loads = new Map<Source, Promise<void>>();

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  /** The skills that a server has listed are kept for as long as it is among `servers`. */
  configure(skills: readonly LoadedSkill[], servers: readonly Source[]): void {
    for (const gone of this.servers.filter((source) => !servers.includes(source))) {
      this.remote.delete(gone.name);
      this.loads.delete(gone);
    }
    this.lists.clear();
    this.own = skills.map(({ slug, description = "", instructions, sideFiles }) => ({
      slug,
      description,
      sideFiles,
      read: () => instructions,
    }));
    this.servers = servers;
  }

  get mayHoldSkills(): boolean {
    return this.own.length + this.servers.length > 0;
  }

  /** Starts loading these sources' skills, and gives the loads that are unfinished. One that failed is tried again. */
  pending(sources: readonly Source[]): Promise<void>[] {
    return this.servers
      .filter((source) => sources.some(({ name }) => name === source.name) && !this.remote.has(source.name))
      .map((source) => {
        const load = this.loads.get(source) ?? this.load(source).catch(() => void this.loads.delete(source));
        this.loads.set(source, load);
        return load;
      });
  }

  /** By lower-case slug. A server's skill whose slug is taken is named `SOURCE.SLUG`, so it never replaces ours. */
  within(sources: readonly Source[]): ReadonlyMap<string, RegisteredSkill> {
    const servers = sources.filter(({ name }) => this.remote.has(name));
    const key = JSON.stringify(servers.map(({ name }) => name));
    const skills = this.lists.get(key) ?? this.combine(servers);
    this.lists.set(key, skills);
    return skills;
  }

  /** Whether the slug is one of the config's skills, which no server's skill can replace. */
  isOwn(slug: string): boolean {
    return this.within([]).has(slug.toLowerCase());
  }

  private combine(sources: readonly Source[]): Map<string, RegisteredSkill> {
    const skills = new Map(this.own.map((skill) => [skill.slug.toLowerCase(), skill]));
    for (const source of sources) {
      for (const skill of this.remote.get(source.name) ?? []) {
        const slug = [skill.slug, `${wordOf(source.name)}.${skill.slug}`].find(
          (name) => !skills.has(name.toLowerCase()),
        );
        if (slug) skills.set(slug.toLowerCase(), { ...skill, slug });
      }
    }
    return skills;
  }

  private async load(source: Source): Promise<void> {
    const { listRemoteSkills } = await import("./remote.js");
    this.remote.set(source.name, await listRemoteSkills(source));
    this.onChange();
  }
}
