import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatSpan } from "../../../src/captions/times.ts";
import type { Span } from "../../../src/captions/types.ts";
import type { ChunkDetail } from "../../../src/report/detail-types.ts";
import { signed } from "../../../src/score/wording.ts";
import { Checkbox, Link } from "../../common/controls.tsx";
import { useSavedState } from "../../common/hooks.ts";
import { call, inEditor } from "../../common/host.ts";
import { Notice, Section } from "../../common/layout.tsx";
import { Player } from "../../common/player.tsx";
import type { ChunkMark, Outline } from "../messages.ts";
import { Delta, fromTo, Shortened } from "../parts.tsx";
import { SettingName } from "../report/settings.tsx";
import { Captions, FullText, sourcesOf } from "./captions.tsx";
import { deltaOf } from "./chunk-order.ts";
import { FramesSeen, LogLink } from "./frames-seen.tsx";
import { LabelActions } from "./label-actions.tsx";
import { hasFrameTimes, Traceback } from "./traceback.tsx";

const MOST_SETTINGS_NAMED = 3;

interface ChunkProps {
  outline: Outline;
  video: string | null;
  detail: ChunkDetail;
  /** Absent for a chunk that has no score. */
  mark: ChunkMark | undefined;
}

function middle({ start, end }: Span): number {
  return (start + end) / 2;
}

function LostEvents({
  outline,
  detail,
  onCue,
}: Pick<ChunkProps, "outline" | "detail"> & { onCue?(time: number): void }): VNode | null {
  const { lostEvents, hyp } = detail;
  if (lostEvents.length === 0) return null;
  const settings = outline.change?.settings.slice(0, MOST_SETTINGS_NAMED) ?? [];
  return (
    <Notice kind={lostEvents.some(({ critical }) => critical) ? "error" : "warning"}>
      <Shortened key={detail.id} items={lostEvents} first={2}>
        {(shown) => (
          <ul class="lost-events">
            {shown.map(({ explanation, critical, time }, index) => (
              <li key={index}>
                {critical && detail.task === "captions" && <b>Critical. </b>}
                {explanation} {time && onCue && <Link onClick={() => onCue(middle(time))}>Show in video</Link>}
              </li>
            ))}
          </ul>
        )}
      </Shortened>
      <div class="toolbar causes">
        <LogLink detail={detail} arm="hyp" line={hyp.frames.countLine}>
          HYP's log line
        </LogLink>
        {settings.map((setting, index) => (
          <SettingName key={index} setting={setting} />
        ))}
      </div>
    </Notice>
  );
}

function Decisions({ outline, detail }: Pick<ChunkProps, "outline" | "detail">): VNode {
  const { scene, id, reviewerNotes } = detail;
  const blocks = outline.blockingChunks.filter(
    (chunk) => chunk.scene === scene && chunk.chunk === id && !chunk.accepted,
  );
  return (
    <>
      {outline.verdict !== "worse" && blocks.length > 0 && (
        <Notice kind="warning">
          This chunk blocks a pass: {blocks.map(({ cause }) => cause).join("; ")}{" "}
          {inEditor && <Link onClick={() => call("acceptChunk", { scene, id, repeat: 1 })}>Accept…</Link>}
        </Notice>
      )}
      {reviewerNotes.map((note) => (
        <Notice key={note.at}>
          <b>
            {note.kind === "accept" ? "Accepted" : note.matches ? "Matched by a reviewer" : "Unmatched by a reviewer"}
          </b>
          {note.items && `: ${note.items.replace(/\.$/, "")}`}. Note: {note.note}{" "}
          {inEditor && <Link onClick={() => call("withdraw", { scene, chunk: id, at: note.at })}>Withdraw</Link>}
        </Notice>
      ))}
    </>
  );
}

function Scores({
  outline,
  detail: { ref, hyp, repeat },
  mark,
}: Pick<ChunkProps, "outline" | "detail"> & { mark: ChunkMark }): VNode {
  const { repeats, thresholds } = outline;
  const delta = ref.score === null || hyp.score === null ? null : hyp.score - ref.score;
  return (
    <span class="chunk-scores">
      <span class="muted">
        {repeats > 1 && `Repeat ${repeat}: `}
        {fromTo(ref.score, hyp.score, 3)}
      </span>{" "}
      <Delta value={delta} floor={thresholds.noiseFloor} />
      {repeats > 1 && (
        <span class="muted">
          {" "}
          (mean of {repeats} repeats: {signed(deltaOf(mark), 3)})
        </span>
      )}
    </span>
  );
}

export function ChunkPage({ outline, video, detail, mark }: ChunkProps): VNode {
  const { scene, id, repeat, window, lostEvents } = detail;
  const [withGt, setWithGt] = useSavedState("ground truth", false);
  const lostAt = lostEvents.find(({ time }) => time)?.time;
  // The video opens on the first lost event, until the user chooses a time in this chunk.
  const opening = useMemo(() => ({ id, time: lostAt ? middle(lostAt) : (window?.start ?? 0) }), [id, repeat]);
  const [chosen, choose] = useState<{ id: number; time: number } | null>(null);
  const [now, setNow] = useState<number | null>(null);
  const onCue = (time: number): void => choose({ id, time });
  const plays = video !== null && window !== null;
  const hasGt = detail.task === "captions" || detail.gt.caption.text !== "";
  const sources = sourcesOf(withGt && hasGt);
  const cue = chosen?.id === id ? chosen : opening;
  const isInChunk = window && now !== null && now >= window.start && now <= window.end;

  return (
    <article aria-label={`Chunk ${id}`} data-chunk={id}>
      <div class="toolbar chunk-title">
        <h2>
          Chunk {id}
          {window && <span class="when"> {formatSpan(window)}</span>}
        </h2>
        {mark && !mark.alerts && <Scores outline={outline} detail={detail} mark={mark} />}
        {hasGt && (
          <Checkbox checked={withGt} onChange={setWithGt}>
            Show GT
          </Checkbox>
        )}
        {inEditor && <Link onClick={() => call("openTextDiff", { scene, id, repeat })}>Open as text diff</Link>}
      </div>
      <Decisions outline={outline} detail={detail} />
      <LostEvents outline={outline} detail={detail} onCue={plays ? onCue : undefined} />
      {window && (plays || hasFrameTimes(detail)) && (
        <div class="evidence">
          {plays && <Player video={video} span={window} cue={cue} onTime={setNow} />}
          {hasFrameTimes(detail) && <Traceback detail={detail} window={window} now={now} onCue={onCue} />}
        </div>
      )}
      {inEditor && window && <LabelActions detail={detail} playhead={isInChunk ? now : cue.time} />}
      <FramesSeen detail={detail} video={video} onCue={onCue} />
      <Captions detail={detail} sources={sources} />
      {detail.task === "captions" && (
        <Section title="Captions as written">
          <FullText detail={detail} sources={sources} />
        </Section>
      )}
    </article>
  );
}
