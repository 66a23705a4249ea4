import QuickLRU from "quick-lru";

const longestCachedKey = 2000;

/** Remembers recent results by key. A long key gets a small cache of its own, so that memory stays bounded. */
export function compiledCache<T>(): (key: string, compile: () => T) => T {
  const short = new QuickLRU<string, T>({ maxSize: 250 });
  const long = new QuickLRU<string, T>({ maxSize: 2 });
  return (key, compile) => {
    const cache = key.length > longestCachedKey ? long : short;
    let compiled = cache.get(key);
    if (compiled === undefined) {
      compiled = compile();
      cache.set(key, compiled);
    }
    return compiled;
  };
}
