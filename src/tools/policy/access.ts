import type { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import type { Attachment, Source, ToolDefinition, ToolResult } from "../protocol/source.js";

export type { Attachment };

/** One object per tool for as long as its source's list is unchanged, so it can key a `WeakMap`. */
export interface CatalogTool {
  /** The full name, which is also the command. */
  readonly name: string;
  readonly source: Source;
  readonly definition: ToolDefinition;
}

/** What one run can see of the catalog, and its only way to a source. */
export interface ToolAccess {
  readonly sources: readonly Source[];
  /** Settles when the source, or every source, has listed its tools or failed. */
  listed(budget: Budget, source?: Source): Maybe<void>;
  /** The visible tools that are commands, so far. It is the same array until they change, in every session. */
  commands(): readonly CatalogTool[];
  /** The command that a full or short name means. It waits for the sources that could hold it. */
  resolve(name: string, budget: Budget): Maybe<CatalogTool | undefined>;
  /** Passes the gate. It throws a `ShellError` (69, 126) that says whether the tool ran, or the budget's `Stop`. */
  call(tool: CatalogTool, args: Record<string, unknown>, budget: Budget): Promise<ToolResult>;
  /** Lists or reads resources and prompts, with the same errors as `call`. */
  request(
    source: Source,
    method: string,
    params: Record<string, unknown>,
    budget: Budget,
  ): Promise<Record<string, unknown>>;
  /** Lines for `help` on why the session sees less than it might: narrowing and skills. */
  notes(): string[];
  attach(attachment: Attachment): void;
}
