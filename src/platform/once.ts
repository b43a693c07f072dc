/** Computes each key's value once, for as long as the returned function lives. */
export function once<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let known: Map<Key, Value> | undefined;
  return (key) => {
    known ??= new Map();
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      value = compute(key);
      known.set(key, value);
    }
    return value as Value;
  };
}
