const MOST_ENTRIES = 200_000;

/** Remembers a pure function of one string, and starts afresh when full, so that memory stays bounded. */
export function memoize<T>(compute: (key: string) => T, capacity: number = MOST_ENTRIES): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= capacity) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
