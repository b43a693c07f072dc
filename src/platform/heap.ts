import { setFlagsFromString } from "node:v8";

/** Runs are read scene by scene, and V8 would let the heap grow fourfold before it frees the scenes that are done. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=20");
}
