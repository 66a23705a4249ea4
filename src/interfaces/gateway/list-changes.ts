import type { RequestScope } from "../../tools/policy/request-scope.js";
import type { Source } from "../../tools/protocol/source.js";

/** Tells when the prompts or resources that a scope sees may have changed. Returns the function that ends the watch. */
export function watchSourceLists(scope: RequestScope, announce: (list: "prompts" | "resources") => void): () => void {
  const watched = new Map<Source, (() => void) | undefined>();
  const offering = (list: string): string =>
    JSON.stringify(scope.view().sources.flatMap(({ name, capabilities }) => (capabilities?.[list] ? name : [])));
  const known = { prompts: offering("prompts"), resources: offering("resources") };
  const check = (): void => {
    for (const source of scope.view().admitted) {
      if (!watched.has(source))
        watched.set(
          source,
          source.onListChange?.((kind) => announce(kind === "prompts" ? kind : "resources")),
        );
    }
    for (const list of ["prompts", "resources"] as const) {
      const before = known[list];
      known[list] = offering(list);
      if (known[list] !== before) announce(list);
    }
  };
  check();
  scope.pool.listeners.add(check);
  return () => {
    scope.pool.listeners.delete(check);
    for (const stop of watched.values()) stop?.();
  };
}
