import { LRUCache } from "lru-cache";

const longestCachedKey = 2000;

/** Remembers recent results by key. A long key gets a small cache of its own, so that memory stays bounded. */
export function compiledCache<T extends {}>(): (key: string, compile: () => T) => T {
  const short = new LRUCache<string, T>({ max: 500 });
  const long = new LRUCache<string, T>({ max: 4 });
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
