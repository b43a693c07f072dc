// When a scene's incidents happen, from its labels or ground truth alone, so that they are known before any capture.
import { parseCaption } from "../captions/parse.ts";
import { holdsAnswers, type Task } from "../captions/task.ts";
import type { CaptionChunk, Span } from "../captions/types.ts";
import type { Label } from "../labels/types.ts";
import { joinSpans } from "../rounds/spans.ts";
import { answeredIncidents } from "./chunk-answers.ts";

interface SceneTruth {
  gt: CaptionChunk[];
  /** The scene's own. Any at all stand in place of GT's incidents. */
  labels: Label[];
  task: Task | null;
  incidentKinds: string[];
}

/** A caption may give no time, or one outside its own chunk. */
export function timeOrWindow(time: Span | null, window: Span | null): Span | null {
  return time && (!window || (time.end >= window.start && time.start < window.end)) ? time : window;
}

export async function trueIncidents({ gt, labels, task, incidentKinds: kinds }: SceneTruth): Promise<Span[]> {
  if (labels.length > 0) return labels.flatMap(({ label, start, end }) => (label === "" ? [] : { start, end }));
  if (gt.length === 0) return [];
  if (task === null ? holdsAnswers(gt) : task === "answers")
    return joinSpans(gt.flatMap((chunk) => (answeredIncidents(chunk)?.length && chunk.window) || []));
  const finder = gt.every(({ text }) => text.includes("CRITICAL_EVENTS"))
    ? null
    : await import("../incidents/in-words.ts");
  return gt.flatMap(({ text, window }) => {
    if (!window) return [];
    const caption = parseCaption(text, window);
    return (finder?.incidentsOf(caption, { window, kinds, quotes: [] }) ?? caption.criticalEvents).map(({ time }) => {
      const { start, end } = timeOrWindow(time, window) ?? window;
      return { start: Math.max(start, window.start), end: Math.min(end, window.end) };
    });
  });
}
