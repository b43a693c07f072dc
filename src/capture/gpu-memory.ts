import { sum } from "../platform/arithmetic.ts";

export const GPU_MEMORY_COMMAND = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"];

/** The MiB in use on all the GPUs that it lists. Null for one that shares the machine's memory, and prints `[N/A]`. */
export function parseGpuMemory(output: string): number | null {
  return /^(\s*\d+\s*\n)*\s*\d+\s*$/.test(output) ? sum(output.trim().split(/\s+/).map(Number)) : null;
}
