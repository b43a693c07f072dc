import { LRUCache } from "lru-cache";
import { detachText } from "../platform/detach.ts";

const MOST_ENTRIES = 200_000;

/** Remembers a pure function of one string, for the newest strings. */
export function memoize<T>(compute: (key: string) => T, capacity: number = MOST_ENTRIES): (key: string) => T {
  // Not `max`, which would set aside room for every entry at once.
  const known = new LRUCache<string, T & {}>({ maxSize: capacity, sizeCalculation: () => 1 });
  return (key) => {
    // Unlike `get`, `peek` is as fast as a Map, and the judge looks up millions of words.
    let value: T | undefined = known.peek(key);
    if (value === undefined) {
      const own = detachText(key);
      value = compute(own);
      known.set(own, value as T & {});
    }
    return value;
  };
}
