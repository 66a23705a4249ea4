import { setImmediate } from "node:timers/promises";
import { isObject, tryJson } from "../../bash/text/json.js";
import type { Callbacks } from "../../tools/policy/control.js";
import { hasLongIntegers, longInteger, parseExactly } from "../../tools/protocol/exact-numbers.js";
import { errorResult } from "../../tools/protocol/results.js";
import type { ToolAnnotations, ToolDefinition } from "../../tools/protocol/source.js";
import { ownFunctions } from "../library/own-names.js";
import type { Session } from "../library/types.js";
import { maxNameLength, safeNames, toolNameRule, withAlias } from "./names.js";
import { type Reply, replyOf } from "./reply.js";
import type { ObjectSchema, RepairedSchema } from "./schema.js";

/** A definition as providers take it. */
export interface ProviderTool {
  name: string;
  description: string;
  schema: ObjectSchema;
  annotations?: ToolAnnotations;
}

export interface AnswerOptions extends Callbacks {
  signal?: AbortSignal;
}

interface Target {
  name: string;
  restore?: RepairedSchema["restore"];
}

/** The shell outlives its sessions, and would otherwise keep each one's listener for ever. */
const unwatchWhenUnused = new FinalizationRegistry<() => void>((unwatch) => unwatch());
const toolboxes = new WeakMap<Session, Toolbox>();

export function toolboxOf(session: Session): Toolbox {
  const toolbox = toolboxes.get(session) ?? new Toolbox(session);
  toolboxes.set(session, toolbox);
  return toolbox;
}

/** A session's definitions for a provider, and the way back from the model's calls. */
export class Toolbox {
  private readonly session: Session;
  private readonly nameLength: number;
  /** Tools that have left the list stay here, so that the shell can say why a late call is refused. */
  private readonly targets = new Map<string, Target>();
  private readonly cache: { providerTools?: Promise<ProviderTool[]> } = {};

  constructor(session: Session, nameLength = maxNameLength) {
    this.session = session;
    this.nameLength = nameLength;
    const { cache } = this;
    const unwatch = session.onDefinitionsChange(() => {
      cache.providerTools = undefined;
    });
    unwatchWhenUnused.register(this, unwatch);
  }

  /** It is the same list until the definitions change. */
  list(): Promise<ProviderTool[]> {
    this.cache.providerTools ??= this.convertAll();
    return this.cache.providerTools;
  }

  /** `input` is the model's arguments, parsed or as JSON text. */
  async call(name: string, input: unknown, options: AnswerOptions): Promise<Reply> {
    if (!this.targets.has(name)) await this.list();
    const target = this.targets.get(name) ?? { name };
    const parsed = typeof input === "string" ? argumentsIn(input.trim() || "{}") : (input ?? {});
    const args = isObject(parsed)
      ? ((await target.restore?.(parsed)) ?? parsed)
      : "the arguments must be a JSON object";
    if (typeof args === "string") return replyOf(errorResult(`${name}: ${args}. Nothing was run.`));
    return replyOf(await this.session.call(target.name, args, options));
  }

  /**
   * For frameworks that read the app's collection of tools before each step. `show` fills it now, and again after any
   * call that changes the definitions.
   */
  async follow(callbacks: Callbacks, show: (providerTools: ProviderTool[], call: CallTool) => void): Promise<void> {
    let shown: ProviderTool[] | undefined;
    const refresh = async (): Promise<void> => {
      const providerTools = await this.list();
      if (providerTools !== shown) show(providerTools, call);
      shown = providerTools;
    };
    const call: CallTool = async (name, input, signal) => {
      const reply = await this.call(name, input, { ...callbacks, signal });
      await refresh();
      return reply;
    };
    await refresh();
  }

  /** As `follow`, in an array. What the caller adds to it stays. */
  async followInList<Tool>(
    callbacks: Callbacks,
    toTool: (tool: ProviderTool, call: CallTool) => Tool,
  ): Promise<Tool[]> {
    const tools: Tool[] = [];
    let ours = new Set<Tool>();
    await this.follow(callbacks, (providerTools, call) => {
      const others = tools.filter((tool) => !ours.has(tool));
      ours = new Set(providerTools.map((tool) => toTool(tool, call)));
      tools.splice(0, tools.length, ...ours, ...others);
    });
    return tools;
  }

  /** Whether the name was ever one of ours. */
  async has(name: string): Promise<boolean> {
    await this.list();
    return this.targets.has(name);
  }

  private async convertAll(): Promise<ProviderTool[]> {
    const definitions = await this.session.definitions();
    const names = safeNames(
      definitions.map(({ name }) => name),
      toolNameRule,
      this.nameLength,
    );
    const providerTools: ProviderTool[] = [];
    for (const definition of definitions) {
      providerTools.push(await this.convert(names.get(definition.name) as string, definition));
      // A thousand schemas at once would hold up the host.
      await setImmediate();
    }
    return providerTools;
  }

  private async convert(name: string, definition: ToolDefinition): Promise<ProviderTool> {
    const { inputSchema, annotations, description = "" } = definition;
    const { schema, restore } = ownFunctions.includes(definition.name)
      ? { schema: inputSchema as ObjectSchema, restore: undefined }
      : (await import("./schema.js")).repairSchema(inputSchema);
    this.targets.set(name, { name: definition.name, restore });
    const described = name === definition.name ? description : withAlias(description, definition.name);
    return { name, description: described.trim() || name, schema, annotations };
  }
}

export type CallTool = (name: string, input: unknown, signal: AbortSignal | undefined) => Promise<Reply>;

/** `JSON.parse` alone would round a 64-bit id. */
function argumentsIn(json: string): unknown {
  const parsed = tryJson(json);
  return isObject(parsed) && hasLongIntegers(json) ? parseExactly(json, longInteger) : parsed;
}

/** Moving a tool into the shell must not get it past a check that its framework would have made. */
export function cannotMove(name: string, reason: string): Error {
  return new Error(`${name} cannot run as a command: ${reason}`);
}

export const needsApproval = "its framework's approval cannot be asked for here. Use policy.ask in place of it.";
