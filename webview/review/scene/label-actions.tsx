import type { VNode } from "preact";
import { inWords } from "../../../src/captions/labels.ts";
import { formatSpan } from "../../../src/captions/times.ts";
import type { ChunkDetail } from "../../../src/report/detail-types.ts";
import { Link } from "../../common/controls.tsx";
import { call } from "../../common/host.ts";

/** Marks an incident where the video is, or dismisses one of this chunk's. Both write the labels file. */
export function LabelActions({ detail, playhead }: { detail: ChunkDetail; playhead: number }): VNode {
  const { scene, id, gt } = detail;
  const time = Math.round(playhead * 10) / 10;
  return (
    <p class="toolbar label-actions">
      <Link onClick={() => call("markIncident", { scene, time })}>Mark an incident at {time.toFixed(1)} s…</Link>
      {gt.caption.criticalEvents.map(({ type, time: span }, index) => (
        <Link key={index} onClick={() => call("dismissIncident", { scene, id, index })}>
          Dismiss “{inWords(type)}”{span && ` at ${formatSpan(span)}`}
        </Link>
      ))}
    </p>
  );
}
