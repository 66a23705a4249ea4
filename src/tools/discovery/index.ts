import type { Command } from "../../bash/command/command.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import type { ToolAccess } from "../policy/access.js";

type Factory = (access: ToolAccess, maxOutputChars: number) => Command;

const loaders = new Map<string, () => Promise<Factory>>([
  ["help", async () => (await import("./help.js")).helpCommand],
  ["search", async () => (await import("./search-command.js")).searchCommand],
  ["resources", async () => (await import("./resources.js")).resourcesCommand],
  ["prompts", async () => (await import("./prompts.js")).promptsCommand],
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
