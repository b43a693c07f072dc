import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { formatSpan } from "../../../src/captions/times.ts";
import type { Span } from "../../../src/captions/types.ts";
import { signed } from "../../../src/score/wording.ts";
import type { ChunkMark, SceneOutline } from "../messages.ts";
import { AlertLegend, AlertRows, ArmNames, ROW_HEIGHT } from "./alert-rows.tsx";
import { deltaOf } from "./chunk-order.ts";

export const WIDTH = 1000;
const HALF_HEIGHT = 22;
/** With more chunks than this, those that share a column are drawn as its largest gain and loss. */
const MOST_COLUMNS = 500;

interface StripProps {
  /** In time order. */
  marks: ChunkMark[];
  /** Those that pass the filter. */
  shown: ChunkMark[];
  sample: SceneOutline["sample"];
  selected: number | undefined;
  position: number;
  onSelect(id: number): void;
}

interface Layout {
  places: Map<number, Span>;
  /** Where nothing was captured. */
  skipped: Span[];
  whole: Span | null;
  reach: number;
}

export function layOut(marks: ChunkMark[], sample: SceneOutline["sample"]): Layout {
  const timed = marks.every(({ window }) => window && window.end > window.start);
  const spans = marks.map(({ window }, index) => (timed && window ? window : { start: index, end: index + 1 }));
  const marked = { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 1 };
  const whole = timed && sample ? { start: 0, end: Math.max(sample.seconds, marked.end) } : marked;
  const x = (time: number): number => ((time - whole.start) / (whole.end - whole.start)) * WIDTH;
  return {
    places: new Map(
      spans.map(({ start, end }, index) => [marks[index]?.id ?? index, { start: x(start), end: x(end) }]),
    ),
    skipped: timed && sample ? sample.skipped.map(({ start, end }) => ({ start: x(start), end: x(end) })) : [],
    whole: timed ? whole : null,
    reach: marks.reduce((most, mark) => Math.max(most, Math.abs(deltaOf(mark))), 0.1),
  };
}

function drawBars(
  marks: ChunkMark[],
  places: Map<number, Span>,
  reach: number,
): Record<"loss" | "gain" | "flag", string> {
  const columns = new Map<number, { place: Span; loss: number; gain: number; flagged: boolean }>();
  for (const mark of marks) {
    const place = places.get(mark.id) ?? { start: 0, end: 0 };
    const key = places.size > MOST_COLUMNS ? Math.floor((place.start / WIDTH) * MOST_COLUMNS) : mark.id;
    const column = columns.get(key) ?? { place, loss: 0, gain: 0, flagged: false };
    columns.set(key, {
      place: { start: column.place.start, end: place.end },
      loss: Math.min(column.loss, deltaOf(mark)),
      gain: Math.max(column.gain, deltaOf(mark)),
      flagged: column.flagged || mark.flags.includes("critical"),
    });
  }
  const paths = { loss: "", gain: "", flag: "" };
  for (const { place, flagged, ...deltas } of columns.values()) {
    const gap = Math.min(2, (place.end - place.start) * 0.1);
    for (const side of ["loss", "gain"] as const) {
      if (deltas[side])
        paths[side] += `M${place.start + gap} 0v${(-deltas[side] / reach) * HALF_HEIGHT}H${place.end - gap}V0z`;
    }
    if (flagged) paths.flag += `M${(place.start + place.end) / 2} ${HALF_HEIGHT + 6}h0`;
  }
  return paths;
}

/** Without it, footage that nobody looked at would pass for footage with no difference. */
export function Skipped({ places, top, height }: { places: Span[]; top: number; height: number }): VNode {
  return (
    <path class="skipped" d={places.map(({ start, end }) => `M${start} ${top}v${height}H${end}V${top}z`).join("")} />
  );
}

type Pointer = { clientX: number; currentTarget: Element };

/** The chunk nearest to a click on a strip. */
export function markAt(
  { clientX, currentTarget }: Pointer,
  marks: ChunkMark[],
  places: Map<number, Span>,
): ChunkMark | undefined {
  const box = currentTarget.getBoundingClientRect();
  const at = ((clientX - box.left) / box.width) * WIDTH;
  const distance = ({ id }: ChunkMark): number => {
    const place = places.get(id);
    return place ? Math.max(place.start - at, at - place.end) : Infinity;
  };
  return marks.length === 0 ? undefined : marks.reduce((best, mark) => (distance(mark) < distance(best) ? mark : best));
}

function describe(mark: ChunkMark): string {
  const { id, alerts } = mark;
  return `Chunk ${id}, ${alerts ? `REF ${alerts.ref}, HYP ${alerts.hyp}` : signed(deltaOf(mark), 3)}`;
}

/** Each chunk's delta, or each arm's alerts, along the video's time. It is plain SVG, which stays quick at 10,000 chunks. */
export function Strip({ marks, shown, sample, selected, position, onSelect }: StripProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const { places, skipped, whole, reach } = useMemo(() => layOut(marks, sample), [marks, sample]);
  const paths = useMemo(() => drawBars(shown, places, reach), [shown, places]);
  useLayoutEffect(() => element.current?.focus({ preventScroll: true }), []);

  const pick = (event: Pointer): void => {
    const mark = markAt(event, shown, places);
    if (mark) onSelect(mark.id);
  };
  const ofAnswers = marks.some(({ alerts }) => alerts);
  const [top, height] = ofAnswers ? [0, 2 * ROW_HEIGHT] : [-HALF_HEIGHT - 3, 2 * HALF_HEIGHT + 15];
  const cursor = places.get(selected ?? -1);
  const current = shown[position];
  return (
    <div class={ofAnswers ? "strip alert-strip" : "strip"}>
      {ofAnswers && <ArmNames />}
      <div
        ref={element}
        role="slider"
        tabIndex={0}
        aria-label="Chunks along the video's time"
        aria-valuemin={1}
        aria-valuemax={shown.length}
        aria-valuenow={Math.max(1, position + 1)}
        aria-valuetext={current && describe(current)}
        onPointerDown={pick}
      >
        <svg viewBox={`0 ${top} ${WIDTH} ${height}`} preserveAspectRatio="none" aria-hidden="true">
          {cursor && (
            <rect
              class="cursor"
              x={cursor.start}
              width={Math.max(2, cursor.end - cursor.start)}
              y={top + 1}
              height={height - 2}
            />
          )}
          {ofAnswers ? (
            <AlertRows marks={shown} places={places} />
          ) : (
            <>
              <path class="zero" d={`M0 0H${WIDTH}`} />
              <path class="loss" d={paths.loss} />
              <path class="gain" d={paths.gain} />
              <path class="flag" d={paths.flag} />
            </>
          )}
          <Skipped places={skipped} top={top} height={height} />
        </svg>
      </div>
      <p class="footnote">
        <span>{whole && formatSpan({ start: whole.start, end: whole.start })}</span>
        <span>
          {ofAnswers ? <AlertLegend /> : "HYP minus REF"}
          {skipped.length > 0 && ", grey: not captured"}
          {!ofAnswers && paths.flag && (
            <>
              , <span class="bad">●</span> lost critical event
            </>
          )}
        </span>
        <span>{whole && formatSpan({ start: whole.end, end: whole.end })}</span>
      </p>
    </div>
  );
}
