import { formatSpan } from "../captions/times.ts";
import type { ArmName, Span } from "../captions/types.ts";
import type { ChunkFrames } from "./types.ts";

/** Captions give times to about half a second, so a moment covers that much on either side. */
const MOMENT_SECONDS = 0.5;
const MOST_TIMES_LISTED = 10;

export function framesInside({ times }: ChunkFrames, event: Span | null): number | null {
  if (!times || !event) return null;
  const slack = event.start === event.end ? MOMENT_SECONDS : 0;
  return times.filter((time) => time >= event.start - slack && time <= event.end + slack).length;
}

function describeHyp(frames: ChunkFrames, inside: number | null): string {
  if (frames.count === null) return "Its frames are unknown";
  const saw = `It saw ${frames.count} ${frames.count === 1 ? "frame" : "frames"}`;
  if (!frames.times) return `${saw}, at unknown times`;
  const listed = frames.count <= MOST_TIMES_LISTED ? [frames.times.map((time) => time.toFixed(1)).join(", ")] : [];
  const notes = [...listed, ...(frames.timesFrom === "inferred" ? ["times inferred"] : [])].filter(Boolean).join("; ");
  return `${saw}${notes && ` (${notes})`}${inside === null ? "" : `, ${inside || "none"} inside the event`}`;
}

export function explainMiss(label: string, event: Span | null, frames: Record<ArmName, ChunkFrames>): string {
  const inRef = framesInside(frames.ref, event);
  const inferred = frames.ref.timesFrom === "inferred" ? " (times inferred)" : "";
  const ref = inRef === null ? "" : `; REF saw ${inRef || "none"} inside it${inferred}`;
  const hyp = describeHyp(frames.hyp, framesInside(frames.hyp, event));
  return `HYP missed “${label}”${event ? ` at ${formatSpan(event)}` : ""}. ${hyp}${ref}.`;
}
