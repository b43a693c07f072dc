import { hash } from "node:crypto";

export interface Random {
  between(low: number, high: number): number;
  chance(probability: number): boolean;
  pick<T>(choices: readonly T[]): T;
}

/** The same key always gives the same draws. */
export function seededRandom(...key: unknown[]): Random {
  let state = hash("sha1", JSON.stringify(key), "buffer").readUInt32LE() || 1;
  const between = (low: number, high: number): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return low + ((state >>> 0) / 2 ** 32) * (high - low);
  };
  return {
    between,
    chance: (probability) => between(0, 1) < probability,
    pick: <T>(choices: readonly T[]): T => choices[Math.floor(between(0, choices.length))] as T,
  };
}
