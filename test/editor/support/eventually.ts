import { setTimeout } from "node:timers/promises";

/** Runs the assertions until they hold, and fails with their last complaint. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
