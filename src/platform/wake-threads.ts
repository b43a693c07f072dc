import { access } from "node:fs";

const EVERY_MS = 2000;

/**
 * Rarely, Node's thread pool misses the signal for a request, as under glibc's bug 25847, and a file is then never read.
 * Any further request wakes the pool.
 */
export function keepThreadsAwake(): void {
  setInterval(() => access(".", () => {}), EVERY_MS).unref();
}
