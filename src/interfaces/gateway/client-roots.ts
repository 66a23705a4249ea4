import { isDeepStrictEqual } from "node:util";
import { deferred } from "../../bash/runtime/waiting.js";
import { isObject, listOf } from "../../bash/text/json.js";
import type { Root, RootsProvider } from "../../tools/sources/roots.js";

/** The roots of the client of stdio `serve`. Sources open before that client has sent anything, so they wait here. */
export class ClientRoots implements RootsProvider {
  private readonly offer = deferred<boolean>();
  private readonly first = deferred<Root[]>();
  private readonly listeners = new Set<() => void>();
  private latest: Root[] | undefined;
  private coming: Promise<void> | undefined;
  readonly offered = this.offer.promise;

  /** Records whether the client offers roots. Only the first call counts. */
  declare(capabilities: unknown): void {
    this.offer.resolve(isObject(capabilities) && isObject(capabilities.roots));
  }

  /** Takes the client's answer to `roots/list`. */
  update(answer: unknown): void {
    const before = this.latest;
    this.keep(answer);
    if (!isDeepStrictEqual(before, this.latest)) this.announce();
  }

  /** As `update`, for a pending answer. `list` waits for it, so that no tool call runs with the old roots. */
  expect(answer: Promise<unknown>): void {
    const before = this.coming;
    this.coming = Promise.allSettled([answer, before]).then(([settled]) =>
      this.keep(settled.status === "fulfilled" && settled.value),
    );
    if (before) this.announce();
  }

  async list(): Promise<Root[]> {
    await this.coming;
    return this.latest ?? this.first.promise;
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** An error or a malformed answer counts as an empty list. */
  private keep(answer: unknown): void {
    const listed = listOf(isObject(answer) ? answer.roots : undefined);
    this.latest = listed.filter((root): root is Root => isObject(root) && typeof root.uri === "string");
    this.first.resolve(this.latest);
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
