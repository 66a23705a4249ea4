import type { RequestScope } from "../../../tools/policy/request-scope.js";
import type { ToolDefinition } from "../../../tools/protocol/source.js";
import type { Engine } from "../engine.js";

const charsPerToken = 4;

/** Gives a session's definitions, and notices when they no longer are what it gave. */
export class Listings {
  /** The sets whose members are called when something may have changed. */
  private readonly triggers: Set<() => void>[];
  private given: { text: string; current(): string } | undefined;

  constructor(triggers: Set<() => void>[]) {
    this.triggers = triggers;
  }

  async list(engine: Engine, scope: RequestScope, patienceMs: number): Promise<ToolDefinition[]> {
    const { definitionsFor, settleDefinitions } = await import("./definitions.js");
    await settleDefinitions(scope, patienceMs);
    const current = (): string => JSON.stringify(definitionsFor(scope, engine.config));
    const text = current();
    this.given = { text, current };
    // A copy, since frameworks change the schemas that they are given.
    const definitions: ToolDefinition[] = JSON.parse(text);
    engine.gate.trail?.(scope.caller, {
      event: "list",
      tools_listed: definitions.length,
      tokens_estimate: Math.ceil(text.length / charsPerToken),
      backends_filter: scope.sources ?? null,
      tool_mode: scope.toolMode,
    });
    return definitions;
  }

  watch(listener: () => void): () => void {
    let announced: string | undefined;
    const check = (): void => {
      const text = this.given?.current();
      const isNews = text !== this.given?.text && text !== announced;
      announced = text;
      if (isNews) listener();
    };
    for (const trigger of this.triggers) trigger.add(check);
    return () => {
      for (const trigger of this.triggers) trigger.delete(check);
    };
  }
}
