import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Runs are read scene by scene, and V8 would let the heap grow fourfold before it frees the scenes that are done. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=20");
}

const LARGE_PROCESS_BYTES = 200 * 1024 * 1024;

/** Collecting that often costs a sixth of the time of scoring, so a small job is spared it. */
export function keepHeapSmallOnceLarge(): void {
  if (process.memoryUsage.rss() > LARGE_PROCESS_BYTES) keepHeapSmall();
}

const LONG_SCENE_BYTES = 32 * 1024 * 1024;
let collect: (() => void) | undefined;

/** A long scene's files lie outside the heap, where V8 would leave them until the next one's had been read too. */
export function freeLongScenes(): void {
  if (process.memoryUsage().arrayBuffers < LONG_SCENE_BYTES) return;
  setFlagsFromString("--expose-gc");
  collect ??= runInNewContext("gc");
  collect?.();
}
