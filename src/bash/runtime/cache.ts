const longestCachedKey = 2000;

/**
 * Remembers results by key, and starts afresh when it is full. A long key gets a small cache of its own, so that
 * memory stays bounded. Every start loads this, where `lru-cache` would add a fifteenth to the time.
 */
export function compiledCache<T>(): (key: string, compile: () => T) => T {
  const short = { entries: new Map<string, T>(), max: 500 };
  const long = { entries: new Map<string, T>(), max: 4 };
  return (key, compile) => {
    const { entries, max } = key.length > longestCachedKey ? long : short;
    let compiled = entries.get(key);
    if (compiled === undefined) {
      compiled = compile();
      if (entries.size === max) entries.clear();
      entries.set(key, compiled);
    }
    return compiled;
  };
}
