import { groupBy } from "../../bash/text/grouping.js";
import type { Source } from "../protocol/source.js";
import { foldName, type NamedTool, spellingsOf } from "./names.js";
import { extraKinds, extraTool, type Refusal, type Rules, type Viewpoint } from "./rules.js";

/** What one viewpoint sees of one state of the catalog. It never changes, and sessions share it. */
export class View {
  /** The sources that may hold something visible, listed or not. */
  readonly admitted: readonly Source[];
  /** The admitted sources, less those of which everything is hidden. */
  readonly sources: readonly Source[];
  readonly tools: readonly NamedTool[];
  readonly commands: readonly NamedTool[];
  readonly direct: ReadonlySet<NamedTool>;
  readonly refusalOf: (tool: NamedTool) => Refusal | undefined;
  private readonly byName: Map<string, NamedTool>;
  private bySpelling: Map<string, NamedTool[]> | undefined;
  private readonly all: readonly NamedTool[];

  constructor(sources: readonly Source[], all: readonly NamedTool[], rules: Rules, viewpoint: Viewpoint) {
    this.all = all;
    this.refusalOf = rules.judge(viewpoint);
    this.tools = all.filter((tool) => !this.refusalOf(tool));
    this.direct = new Set(this.tools.filter((tool) => !rules.isCommand(tool)));
    this.commands = this.direct.size > 0 ? this.tools.filter((tool) => !this.direct.has(tool)) : this.tools;
    this.byName = new Map(all.map((tool) => [tool.name, tool]));
    this.admitted = sources.filter((source) => rules.admits(source, viewpoint));
    const withTools = new Set(this.tools.map(({ source }) => source));
    this.sources = this.admitted.filter(
      (source) =>
        withTools.has(source) ||
        source.tools.length === 0 ||
        (source.request && extraKinds.some((kind) => !this.refusalOf(extraTool(source, kind)))),
    );
  }

  /** The tool with this full name, visible or not. */
  named(name: string): NamedTool | undefined {
    return this.byName.get(name);
  }

  /** The tools that a shorter spelling may stand for, visible or not. */
  spelled(name: string): readonly NamedTool[] {
    this.bySpelling ??= groupBy(this.all, spellingsOf);
    return this.bySpelling.get(foldName(name)) ?? [];
  }
}
