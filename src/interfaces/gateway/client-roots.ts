import { isDeepStrictEqual } from "node:util";
import { deferred } from "../../bash/runtime/waiting.js";
import { isObject, listOf } from "../../bash/text/json.js";
import type { Root, RootsProvider } from "../../tools/sources/roots.js";

/** The roots of the one client that stdio `serve` has. The sources open before it has spoken, and wait for it here. */
export class ClientRoots implements RootsProvider {
  private readonly offer = deferred<boolean>();
  private readonly first = deferred<Root[]>();
  private readonly listeners = new Set<() => void>();
  private latest: Root[] | undefined;
  private coming: Promise<void> | undefined;
  readonly offered = this.offer.promise;

  /** From the client's first request. Later calls change nothing. */
  declare(capabilities: unknown): void {
    this.offer.resolve(isObject(capabilities) && isObject(capabilities.roots));
  }

  /** Takes the client's answer to `roots/list`. */
  update(answer: unknown): void {
    const before = this.latest;
    this.keep(answer);
    if (!isDeepStrictEqual(before, this.latest)) this.announce();
  }

  /** Takes an answer that is on its way. Until it is here, `list` waits, so that no call meets the old roots. */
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

  /** A refusal is no roots. */
  private keep(answer: unknown): void {
    const listed = listOf(isObject(answer) ? answer.roots : undefined);
    this.latest = listed.filter((root): root is Root => isObject(root) && typeof root.uri === "string");
    this.first.resolve(this.latest);
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
