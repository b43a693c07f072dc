import { access } from "node:fs";

const EVERY_MS = 2000;

/**
 * glibc before 2.41 can lose the signal that wakes Node's thread pool, and a file is then never read. Any further
 * request wakes the pool.
 */
export function keepThreadsAwake(): void {
  setInterval(() => access(".", () => {}), EVERY_MS).unref();
}
