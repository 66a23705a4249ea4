import type { Source, ToolDefinition } from "../protocol/source.js";
import { type NamedTool, nameTools } from "./names.js";
import type { Rules, Viewpoint } from "./rules.js";
import { View } from "./view.js";

const maxViews = 64;

/** The tools of all sources under their full names. It follows the sources' lists as they change. */
export class Catalog {
  readonly sources: readonly Source[];
  readonly rules: Rules;
  private readonly isReserved: (tool: NamedTool) => boolean;
  private lists: (readonly ToolDefinition[])[] = [];
  private named: readonly NamedTool[] = [];
  private readonly views = new Map<string, View>();

  constructor(sources: readonly Source[], rules: Rules, isReserved: (tool: NamedTool) => boolean) {
    this.sources = sources;
    this.rules = rules;
    this.isReserved = isReserved;
  }

  get tools(): readonly NamedTool[] {
    if (this.sources.some((source, index) => source.tools !== this.lists[index])) this.refresh();
    return this.named;
  }

  /** A catalog of other sources, under the same rules. */
  over(sources: readonly Source[]): Catalog {
    return new Catalog(sources, this.rules, this.isReserved);
  }

  view(viewpoint: Viewpoint): View {
    const { tools } = this;
    const { scopes, hideToolsWithoutSkill } = this.rules.settings;
    const parts = [scopes && viewpoint.scopes, viewpoint.sources, hideToolsWithoutSkill && viewpoint.skills];
    // A tool call asks several times, and usually nothing narrows the view.
    const key = parts.some(Boolean) ? JSON.stringify(parts) : "";
    let view = this.views.get(key);
    if (!view) {
      // Callers choose the viewpoints, so their number needs a bound.
      if (this.views.size === maxViews) this.views.clear();
      view = new View(this.sources, tools, this.rules, viewpoint);
      this.views.set(key, view);
    }
    return view;
  }

  private refresh(): void {
    const previous = new Map(this.named.map((tool) => [tool.name, tool]));
    this.named = nameTools(this.sources, this.isReserved).map((tool) => {
      const old = previous.get(tool.name);
      return old?.definition === tool.definition && old.source === tool.source ? old : tool;
    });
    this.lists = this.sources.map((source) => source.tools);
    this.views.clear();
  }
}

export function isListed({ status }: Source): boolean {
  return status.state === "idle" || status.state === "ready";
}
