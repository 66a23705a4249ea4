import { fieldsOf, isObject, type JsonObject } from "../../bash/text/json.js";
import { compileOwnNames } from "../catalog/globs.js";
import { readPages, type WholeList } from "../protocol/pages.js";
import type { ToolDefinition } from "../protocol/source.js";

export type ToolList = Omit<WholeList, "entries"> & { tools: ToolDefinition[] };

/** The tool without the fields that a strict client would refuse. */
function repairTool({ ...tool }: JsonObject): ToolDefinition {
  for (const key of ["title", "description"]) if (typeof tool[key] !== "string") delete tool[key];
  for (const key of ["outputSchema", "annotations"]) if (!isObject(tool[key])) delete tool[key];
  const schema = fieldsOf(tool.inputSchema);
  const inputSchema = schema.type === "object" ? schema : { ...schema, type: "object" };
  return { ...tool, name: tool.name as string, inputSchema };
}

/** Reads every page, and checks the tools singly so that a bad one spoils no other. */
export async function listTools(getPage: (params: JsonObject) => Promise<JsonObject>): Promise<ToolList> {
  const { entries, ...rest } = await readPages("tools", getPage);
  return { tools: entries.map(repairTool), ...rest };
}

/** Some tools are only for a server's own user interface to call. */
function isForModel({ _meta }: ToolDefinition): boolean {
  const visibility = (_meta as { ui?: { visibility?: unknown } } | undefined)?.ui?.visibility;
  return !Array.isArray(visibility) || visibility.includes("model");
}

/** The tools that are meant for a model and pass the source's own `includeTools` and `excludeTools`. */
export async function selectTools(
  tools: ToolDefinition[],
  include: string[] | undefined,
  exclude: string[] = [],
): Promise<ToolDefinition[]> {
  const [isIncluded, isExcluded] = await Promise.all([include && compileOwnNames(include), compileOwnNames(exclude)]);
  return tools.filter((tool) => isForModel(tool) && (isIncluded?.(tool.name) ?? true) && !isExcluded(tool.name));
}
