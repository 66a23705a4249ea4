import type { ToolAccess } from "../catalog/access.js";
import type { Command } from "../command/command.js";
import { after, type Maybe } from "../io/maybe.js";

type Factory = (access: ToolAccess, maxOutputChars: number) => Command;

const loaders = new Map<string, () => Promise<Factory>>([
  ["help", async () => (await import("./commands/help.js")).helpCommand],
  ["search", async () => (await import("./commands/search.js")).searchCommand],
  ["resources", async () => (await import("./commands/resources.js")).resourcesCommand],
  ["prompts", async () => (await import("./commands/prompts.js")).promptsCommand],
]);
const loaded = new Map<string, Factory>();

export const discoveryCommandNames: readonly string[] = [...loaders.keys()];

/** The commands for finding things. Each loads on first use. */
export function findDiscoveryCommand(
  name: string,
  access: ToolAccess,
  maxOutputChars: number,
): Maybe<Command> | undefined {
  const factory = loaded.get(name) ?? loaders.get(name)?.();
  if (!factory) return undefined;
  return after(factory, (create) => {
    loaded.set(name, create);
    return create(access, maxOutputChars);
  });
}
