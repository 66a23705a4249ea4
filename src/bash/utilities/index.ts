import type { Command } from "../command/command.js";
import type { Maybe } from "../runtime/maybe.js";
import { loaders } from "./loaders.js";

const loaded = new Map<string, Maybe<Command>>();
const loading = new Set<Promise<Command>>();

export const utilityNames: readonly string[] = Object.keys(loaders);

export function isUtility(name: string): boolean {
  return Object.hasOwn(loaders, name);
}

/** A utility loads on first use. */
export function findUtility(name: string): Maybe<Command> | undefined {
  return loaded.get(name) ?? (isUtility(name) ? load(name) : undefined);
}

/** Settles when no utility is loading. */
export function utilitiesLoaded(): Maybe<unknown> {
  return loading.size > 0 ? Promise.allSettled(loading) : undefined;
}

function load(name: string): Promise<Command> {
  const pending = (loaders[name] as () => Promise<Command>)()
    .then((command) => {
      loaded.set(name, command);
      return command;
    })
    .finally(() => loading.delete(pending));
  loading.add(pending);
  loaded.set(name, pending);
  return pending;
}
