import type { VNode } from "preact";
import { criticalEventLabel, eventLabel } from "../../../src/captions/labels.ts";
import { formatSpan } from "../../../src/captions/times.ts";
import { ARMS, type Span } from "../../../src/captions/types.ts";
import type { ChunkDetail } from "../../../src/report/detail-types.ts";

const MOST_LANES = 4;

interface Lane {
  label: string;
  time: Span;
  lost: boolean;
}

/** GT's events, the lost ones first. */
function lanesOf({ lostEvents, gt, labels }: ChunkDetail): Lane[] {
  const lost = lostEvents.flatMap(({ label, time }) => (time ? { label, time, lost: true } : []));
  // A record's incidents have their lines in its timeline.
  const incidents = labels || gt.caption.form === "prose" ? gt.caption.criticalEvents : [];
  const others = [
    ...incidents.map((incident) => ({ label: criticalEventLabel(incident), time: incident.time })),
    ...gt.caption.events.map((event) => ({ label: eventLabel(event), time: event.time })),
  ].flatMap(({ label, time }) => (time ? { label, time, lost: false } : []));
  const isLost = ({ time }: Lane): boolean => lost.some((lane) => formatSpan(lane.time) === formatSpan(time));
  return [...lost, ...others.filter((lane) => !isLost(lane))];
}

export function hasFrameTimes(detail: ChunkDetail): boolean {
  return ARMS.some((arm) => detail[arm].frames.times);
}

interface TracebackProps {
  detail: ChunkDetail;
  window: Span;
  /** Where the video is. */
  now: number | null;
  onCue(time: number): void;
}

/** Each arm's frames drawn over GT's events. The Frames section lists the same times. */
export function Traceback({ detail, window, now, onCue }: TracebackProps): VNode {
  const length = window.end - window.start || 1;
  const share = (time: number): number => Math.max(0, Math.min(100, ((time - window.start) / length) * 100));
  const extent = ({ start, end }: Span): Record<string, string> => ({
    left: `${share(start)}%`,
    width: `${share(end) - share(start)}%`,
  });
  const lanes = lanesOf(detail);
  const cue = ({ clientX, currentTarget }: { clientX: number; currentTarget: Element }): void => {
    const box = currentTarget.getBoundingClientRect();
    onCue(window.start + ((clientX - box.left) / box.width) * length);
  };
  const shown = lanes.slice(0, MOST_LANES);
  const inferred = ARMS.filter((arm) => detail[arm].frames.timesFrom === "inferred").map((arm) => arm.toUpperCase());
  return (
    <div class="traceback" role="img" aria-label="The frames that each arm saw, over the ground truth's events">
      <div class="lane-names">
        {shown.length > 0 && <b>GT</b>}
        {ARMS.map((arm) => (
          <b key={arm}>{arm.toUpperCase()}</b>
        ))}
      </div>
      <div class="lanes" onPointerDown={cue}>
        {shown.map(({ time, lost }, index) => lost && <i key={index} class="lost-band" style={extent(time)} />)}
        {shown.map(({ label, time, lost }, index) => (
          <div key={index} class={`lane ${lost ? "bad" : "muted"}`} title={`${label}, ${formatSpan(time)}`}>
            {lost && "✕ "}
            {label}
            <i class="event" style={extent(time)} />
          </div>
        ))}
        {lanes.length > shown.length && <div class="muted">and {lanes.length - shown.length} more</div>}
        {ARMS.map((arm) => (
          <div key={arm} class="ticks muted">
            {detail[arm].frames.times?.map((time, index) => (
              <i key={index} class={`tick ${arm}`} style={{ left: `${share(time)}%` }} title={`${time.toFixed(2)} s`} />
            )) ?? "times unknown"}
          </div>
        ))}
        {now !== null && <i class="playhead" style={{ left: `${share(now)}%` }} />}
      </div>
      <div class="scale muted">
        <span>{formatSpan({ start: window.start, end: window.start })}</span>
        <span>{inferred.length > 0 && `${inferred.join(", ")} times inferred`}</span>
        <span>{formatSpan({ start: window.end, end: window.end })}</span>
      </div>
    </div>
  );
}
