import type { MsRange } from "../video/time-base.ts";
import type { Passage } from "./search-index.ts";
import type { Footage } from "./types.ts";

/** The index of the first item that passes a test which, once true, stays true. */
export function firstWhere<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** One video's passages, found by time. */
export class Timeline {
  /** For each passage, the latest end so far. Scenes may overlap, so their own ends are not in order. */
  private readonly reach: number[] = [];

  constructor(
    private readonly footage: Footage,
    readonly passages: Passage[],
  ) {
    for (const { endMs } of passages) this.reach.push(Math.max(endMs, this.reach.at(-1) ?? 0));
  }

  /** Where its captions or its subtitles end, whichever is later. */
  get endMs(): number {
    return Math.max(this.reach.at(-1) ?? 0, this.footage.subtitles?.at(-1)?.endMs ?? 0);
  }

  /** The passages that share time with a range or, where no caption is, one blank passage that stands in. */
  during({ startMs, endMs }: MsRange): Passage[] {
    const from = firstWhere(this.reach, (reach) => reach > startMs);
    const to = firstWhere(this.passages, (passage) => passage.startMs >= endMs);
    const found = this.passages.slice(from, to).filter((passage) => passage.endMs > startMs);
    if (found.length > 0) return found;
    const blank = { caption: "", dialogue: "", lines: [], cues: { opens: 0, male: 0 }, length: 0, isUncaptioned: true };
    const position = this.passages[Math.max(0, to - 1)]?.position ?? 0;
    return [{ ...blank, id: `at-${startMs}`, startMs, endMs, position, footage: this.footage }];
  }
}
