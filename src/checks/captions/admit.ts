/** Of caption files: a few thousand chunks, which keep any judge busy. */
const MOST_BYTES_OPEN = 8 * 1024 * 1024;

let open = 0;
const waiting: { bytes: number; start(): void }[] = [];

function startNext(): void {
  while (open < MOST_BYTES_OPEN) {
    const next = waiting.shift();
    if (!next) return;
    open += next.bytes;
    next.start();
  }
}

/** Works on scenes side by side while they are small, and in turn when they are large, so that memory stays level. */
export async function whenThereIsRoom(bytes: number, work: () => Promise<void>): Promise<void> {
  await new Promise<void>((start) => {
    waiting.push({ bytes, start });
    startNext();
  });
  try {
    await work();
  } finally {
    open -= bytes;
    startNext();
  }
}
