import { setFlagsFromString } from "node:v8";

/** Runs are read scene by scene, and V8 would let the heap grow fourfold before it frees the scenes that are done. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=20");
}

const LARGE_PROCESS_BYTES = 200 * 1024 * 1024;

/** Collecting that often costs a sixth of the time of scoring, so a small job is spared it. */
export function keepHeapSmallOnceLarge(): void {
  if (process.memoryUsage.rss() > LARGE_PROCESS_BYTES) keepHeapSmall();
}
