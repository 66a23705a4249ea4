import { isSpecType, UriTemplate } from "@modelcontextprotocol/server";
import { messageOf } from "../../bash/runtime/errors.js";
import { atMost } from "../../bash/runtime/waiting.js";
import { groupBy } from "../../bash/text/grouping.js";
import type { JsonObject } from "../../bash/text/json.js";
import { wordOf } from "../../tools/catalog/names.js";
import { extraTool } from "../../tools/catalog/rules.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import { lists } from "../../tools/protocol/pages.js";
import type { ListKind, Source } from "../../tools/protocol/source.js";

/** A prompt, resource or template of a source, and the name or address under which we list it. */
export interface ServedEntry {
  source: Source;
  /** Its name or address at the source. */
  own: string;
  served: string;
  entry: JsonObject;
}

/** One entry of another shape would make a client refuse the whole list. */
const isValid: Record<ListKind, (entry: unknown) => boolean> = {
  prompts: isSpecType.Prompt,
  resources: isSpecType.Resource,
  resourceTemplates: isSpecType.ResourceTemplate,
};

/** The prompts and resources of the sources that one request may see. */
export class SourceLists {
  private readonly scope: RequestScope;
  private readonly patienceMs: number;
  private readonly warn: (message: string) => void;

  /** A source that takes longer than `patienceMs` is left out. */
  constructor(scope: RequestScope, patienceMs: number, warn: (message: string) => void) {
    this.scope = scope;
    this.patienceMs = patienceMs;
    this.warn = warn;
  }

  /** Prompts are named `SOURCE_NAME`. An address stays as it is, so that links work, unless two sources list it. */
  async list(kind: ListKind): Promise<ServedEntry[]> {
    const all = (await Promise.all(this.sources(kind).map((source) => this.listOf(source, kind)))).flat();
    const byName = groupBy(all, ({ served }) => [served]);
    return all.map((listed) => {
      const namesakes = byName.get(listed.served) ?? [];
      const unique =
        kind === "prompts"
          ? `${listed.served}_${namesakes.indexOf(listed) + 1}`
          : addressPrefix(listed.source) + listed.own;
      const served = namesakes.length > 1 ? unique : listed.served;
      return { ...listed, served, entry: { ...listed.entry, [lists[kind].id]: served } };
    });
  }

  /**
   * The sources that may have a URI. In order: the one that it names, those that list it, have a template for it, use
   * its scheme, or have any resources.
   */
  async locate(uri: string): Promise<Pick<ServedEntry, "source" | "own">[]> {
    const sources = this.sources("resources");
    const named = sources.find((source) => uri.startsWith(addressPrefix(source)));
    if (named) return [{ source: named, own: uri.slice(addressPrefix(named).length) }];
    const [resources, templates] = await Promise.all([this.list("resources"), this.list("resourceTemplates")]);
    const scheme = uri.slice(0, uri.indexOf(":") + 1);
    const sourcesOf = (entries: ServedEntry[]): Source[] => [...new Set(entries.map(({ source }) => source))];
    const guesses = [
      sourcesOf(resources.filter(({ own }) => own === uri)),
      sourcesOf(templates.filter(({ own }) => own === uri || fits(own, uri))),
      sourcesOf([...resources, ...templates].filter(({ own }) => scheme !== "" && own.startsWith(scheme))),
      sources.filter(({ capabilities }) => capabilities?.resources),
    ];
    return (guesses.find((found) => found.length > 0) ?? []).map((source) => ({ source, own: uri }));
  }

  private sources(kind: ListKind): Source[] {
    const view = this.scope.view();
    const capability = lists[kind].capability;
    return view.admitted.filter((source) => source.list && !view.refusalOf(extraTool(source, capability)));
  }

  private async listOf(source: Source, kind: ListKind): Promise<ServedEntry[]> {
    const signal = AbortSignal.timeout(this.patienceMs);
    if (source.status.state === "starting") await atMost(this.patienceMs, source.listed());
    if (source.status.state === "starting" || source.status.state === "failed") return [];
    const entries = await source.list?.(kind, signal).catch((error: unknown) => {
      this.warn(`the ${kind} of ${source.name} were left out: ${messageOf(error)}`);
    });
    return (entries ?? [])
      .filter((entry) => isValid[kind](entry))
      .map((entry) => {
        const own = String(entry[lists[kind].id]);
        return {
          source,
          own,
          served: kind === "prompts" && source.prefixTools ? `${wordOf(source.name)}_${own}` : own,
          entry,
        };
      });
  }
}

/** Put before a resource's URI to say which source it is from. */
export function addressPrefix(source: Source): string {
  return `mcpsh://source/${encodeURIComponent(source.name)}/`;
}

function fits(template: string, uri: string): boolean {
  try {
    return new UriTemplate(template).match(uri) !== null;
  } catch {
    return false;
  }
}
