import { LRUCache } from "lru-cache";

const MOST_ENTRIES = 200_000;

/** Remembers a pure function of one string, for the strings used last. */
export function memoize<T>(compute: (key: string) => T, capacity: number = MOST_ENTRIES): (key: string) => T {
  // Not `max`, which would set aside room for every entry at once.
  const known = new LRUCache<string, T & {}>({ maxSize: capacity, sizeCalculation: () => 1 });
  return (key) => {
    let value: T | undefined = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value as T & {});
    }
    return value;
  };
}
