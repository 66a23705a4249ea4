/**
 * For each item of a changed list, the index of the old item that it comes from: an equal one, or else a map with
 * the same first entry, such as `name: web`, or else one in the same place. Items are given as JSON.
 */
export function pairItems(old: string[], fresh: string[]): (number | undefined)[] {
  const paired = fresh.map((json, index) => (fresh.length === old.length && old[index] === json ? index : undefined));
  const taken = new Set(paired);
  const pairBy = (keyOf: (json: string) => string): void => {
    const free = new Map<string, number[]>();
    for (let index = old.length - 1; index >= 0; index--) {
      const key = taken.has(index) ? "" : keyOf(old[index] as string);
      if (key && !free.get(key)?.push(index)) free.set(key, [index]);
    }
    for (const [index, json] of fresh.entries()) {
      paired[index] ??= free.get(keyOf(json))?.pop();
      taken.add(paired[index]);
    }
  };
  if (taken.has(undefined)) {
    pairBy((json) => json);
    pairBy((json) => /^\{[^,}]*/.exec(json)?.[0] ?? "");
  }
  let next = 0;
  return paired.map((place) => {
    const chosen = place ?? (taken.has(next) || next >= old.length ? undefined : next);
    taken.add(chosen);
    if (chosen !== undefined) next = chosen + 1;
    return chosen;
  });
}
