import type { Budget } from "../../bash/runtime/budget.js";
import { ShellError } from "../../bash/runtime/errors.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import { type Catalog, isListed } from "../catalog/catalog.js";
import { foldName, type NamedTool, prefixOf } from "../catalog/names.js";
import { extraTool, type Refusal } from "../catalog/rules.js";
import type { View } from "../catalog/view.js";
import { type Source, SourceError, type ToolResult } from "../protocol/source.js";
import type { Attachment, CatalogTool, ToolAccess } from "./access.js";
import { shortList } from "./call-record.js";
import { Gate, type GateSettings, NotAllowed, unavailable, type Visitor } from "./gate.js";

export interface RunScope extends Visitor {
  /** It changes within a run when a skill is read or a source lists its tools. */
  view(): View;
  notes(): string[];
  attach(attachment: Attachment): void;
}

/** Turns names into the tools that one run may see, and takes its calls through the gate. */
export class RunAccess implements ToolAccess {
  readonly gate: Gate;
  private readonly catalog: Catalog;
  private readonly run: RunScope;

  constructor(catalog: Catalog, settings: GateSettings, run: RunScope) {
    this.catalog = catalog;
    this.run = run;
    this.gate = new Gate(settings, run);
  }

  get sources(): readonly Source[] {
    return this.run.view().sources;
  }

  listed(budget: Budget, source?: Source): Maybe<void> {
    return waitFor(source ? [source] : this.run.view().admitted, budget);
  }

  commands(): readonly CatalogTool[] {
    return this.run.view().commands;
  }

  resolve(name: string, budget: Budget): Maybe<CatalogTool | undefined> {
    return after(this.lookUp(name, budget, true), (tool) => {
      if (!tool || !this.run.view().direct.has(tool)) return tool;
      const hint = `Nothing was run. Call the function ${tool.name}, outside the shell.`;
      throw new ShellError("this tool is not a command", { exitCode: 127, hint });
    });
  }

  /** The visible tool of this full name, be it a command or a direct function. */
  find(name: string, budget: Budget): Maybe<NamedTool | undefined> {
    return this.lookUp(name, budget, false);
  }

  async call(tool: CatalogTool, args: Record<string, unknown>, budget: Budget): Promise<ToolResult> {
    const { name, source, definition } = tool;
    const current = (): NamedTool => {
      const named = this.run.view().named(name);
      if (named?.source.name === source.name && named.definition.name === definition.name) return named;
      throw new NotAllowed("denied", "this tool is no longer listed", "Run help for the tools.");
    };
    return this.gate.pass({
      tool: current(),
      args,
      budget,
      check: () => this.check(current()),
      send: (serving, options) => serving.call(definition, args, options),
    });
  }

  async request(
    source: Source,
    method: string,
    params: Record<string, unknown>,
    budget: Budget,
  ): Promise<Record<string, unknown>> {
    const kind = method.startsWith("prompts/") ? "prompts" : "resources";
    if (!source.request) throw new ShellError(`${source.name} has no ${kind}`);
    const tool = extraTool(source, kind);
    let wasSent = false;
    const answer = await this.gate.pass({
      tool,
      args: { method, ...params },
      budget,
      check: () => this.check(tool),
      async send(serving, options) {
        wasSent = true;
        return { content: [], ...(await serving.request?.(method, params, options)) };
      },
    });
    // A hook's own result has the shape of a tool's, which would read here as an empty list.
    return wasSent ? answer : { ...answer, isError: true };
  }

  notes(): string[] {
    return this.run.notes();
  }

  attach(attachment: Attachment): void {
    this.run.attach(attachment);
  }

  private lookUp(name: string, budget: Budget, allowShort: boolean): Maybe<NamedTool | undefined> {
    const { admitted, sources } = this.run.view();
    const owns = (source: Source): boolean =>
      source.prefixTools && foldName(name).startsWith(foldName(prefixOf(source)));
    const owners = admitted.filter(owns);
    // A full name waits for its own source alone. A short one is safe only once every source has spoken.
    const isFull = owners.length > 0 || this.run.view().named(name) !== undefined;
    const awaited = isFull ? owners : admitted.filter((source) => source.status.state === "starting");
    return after(waitFor(awaited, budget), () => {
      const tool = this.choose(name, budget, allowShort);
      if (tool) return tool;
      for (const source of sources.filter(owns)) {
        const { status } = source;
        if (status.state !== "failed") continue;
        throw unavailable(source, new SourceError(status.cause, { sent: false, fix: status.fix }));
      }
      return undefined;
    });
  }

  private choose(name: string, budget: Budget, allowShort: boolean): NamedTool | undefined {
    const view = this.run.view();
    const exact = view.named(name);
    const matches = exact ? [exact] : allowShort ? view.spelled(name) : [];
    const visible = matches.filter((tool) => !view.refusalOf(tool));
    if (visible.length > 1) {
      const hint = `Nothing was run. Use one of: ${shortList(visible.map((tool) => tool.name))}`;
      throw new ShellError("several tools have this name", { exitCode: 127, hint });
    }
    const [hidden] = matches;
    if (visible.length > 0 || !hidden) return visible[0];
    this.gate.auditDenial(hidden, budget);
    const refusal = view.refusalOf(hidden) as Refusal;
    // Outside its sources and scopes, a caller cannot even learn that a tool exists.
    if (refusal === "narrowed" || refusal === "scope") return undefined;
    throw this.refused(hidden, refusal);
  }

  private check(tool: NamedTool): void {
    const refusal = this.run.view().refusalOf(tool);
    if (refusal) throw this.refused(tool, refusal);
  }

  private refused(tool: NamedTool, refusal: Refusal): NotAllowed {
    const slugs = refusal === "skill" ? this.catalog.rules.skillsRevealing(tool).map(({ slug }) => slug) : [];
    if (slugs.length > 0) return new NotAllowed("denied", "needs a skill", `First: read_skill ${slugs[0]}`);
    const reason = refusal === "readOnly" ? "only read-only tools are allowed" : "not allowed by the policy";
    return new NotAllowed("denied", reason, "No other spelling will work.");
  }
}

function waitFor(sources: readonly Source[], budget: Budget): Maybe<void> {
  const pending = sources.filter((source) => !isListed(source) || source.isStale);
  if (pending.length > 0) return budget.race(Promise.all(pending.map((source) => source.listed()))).then(() => {});
}
