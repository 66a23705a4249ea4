/** Random, so that no data can be made to collide. */
const seed = (Math.random() * 2 ** 32) | 0;
/** Of a longer key only this much is hashed, with its length. */
const longestHashed = 16 * 1024;
const fewestSlots = 8;

/**
 * A map from string to string, in order of insertion. V8's `Map` reads each key that it passes in a search or moves as
 * it grows, and past some 10,000 keys those reads miss the processor's cache. This one compares stored hashes first.
 */
export class StringMap {
  size = 0;
  /** A deleted entry has no key, and is dropped at the next `rebuild`. */
  private names: (string | undefined)[] = [];
  private values: string[] = [];
  /** An open-addressed table, at most half full. A slot is two numbers: a hash, and its entry's index plus 1. */
  private slots = new Int32Array(2 * fewestSlots);

  get(key: string): string | undefined {
    const index = this.indexAt(this.slotOf(key, hashOf(key)));
    return index < 0 ? undefined : this.values[index];
  }

  set(key: string, value: string): void {
    if (4 * this.names.length >= this.slots.length) this.rebuild();
    const hash = hashOf(key);
    const slot = this.slotOf(key, hash);
    if (this.indexAt(slot) < 0) {
      this.slots[slot] = hash;
      this.slots[slot + 1] = this.names.push(key);
      this.size++;
    }
    this.values[this.indexAt(slot)] = value;
  }

  delete(key: string): void {
    const index = this.indexAt(this.slotOf(key, hashOf(key)));
    if (index < 0) return;
    this.names[index] = undefined;
    this.values[index] = "";
    this.size--;
  }

  keys(): string[] {
    return this.names.filter((name) => name !== undefined);
  }

  clone(): StringMap {
    const { size, names, values, slots } = this;
    return Object.assign(new StringMap(), { size, names: names.slice(), values: values.slice(), slots: slots.slice() });
  }

  private indexAt(slot: number): number {
    return (this.slots[slot + 1] as number) - 1;
  }

  /** The slot that holds the key, or the empty one where it belongs. */
  private slotOf(key: string | undefined, hash: number): number {
    const { slots } = this;
    for (let slot = 2 * hash; ; slot += 2) {
      slot &= slots.length - 1;
      const index = this.indexAt(slot);
      if (index < 0 || (slots[slot] === hash && this.names[index] === key)) return slot;
    }
  }

  /** Drops the deleted entries, and leaves room for at least half as many again as remain. */
  private rebuild(): void {
    const { names, values, slots } = this;
    const hashes = new Int32Array(names.length);
    for (let slot = 0; slot < slots.length; slot += 2)
      if (this.indexAt(slot) >= 0) hashes[this.indexAt(slot)] = slots[slot] as number;
    this.slots = new Int32Array(2 * Math.max(fewestSlots, 2 ** Math.ceil(Math.log2(3 * this.size))));
    let count = 0;
    for (let index = 0; index < names.length; index++) {
      if (names[index] === undefined) continue;
      names[count] = names[index];
      values[count] = values[index] as string;
      // No entry in the new table lacks a key, so this finds an empty slot.
      const slot = this.slotOf(undefined, hashes[index] as number);
      this.slots[slot] = hashes[index] as number;
      this.slots[slot + 1] = ++count;
    }
    names.length = values.length = count;
  }
}

function hashOf(key: string): number {
  let hash = seed ^ key.length;
  for (let at = Math.min(key.length, longestHashed) - 1; at >= 0; at--) {
    hash = Math.imul(hash ^ key.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
