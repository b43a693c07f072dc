import { setTimeout as sleep } from "node:timers/promises";

/**
 * Repeats `check` until it gives a value, or gives null after `seconds`. The pause grows with the time
 * already spent, so a wait overshoots by about 1% and a long one makes few calls.
 */
export async function poll<T>(
  check: () => Promise<T | null | false>,
  seconds: number,
  signal?: AbortSignal,
): Promise<T | null> {
  const start = performance.now();
  for (;;) {
    const result = await check();
    if (result) return result;
    const elapsed = performance.now() - start;
    if (elapsed >= seconds * 1000) return null;
    await sleep(Math.min(Math.max(elapsed / 100, 15), 2000), undefined, { signal });
  }
}
