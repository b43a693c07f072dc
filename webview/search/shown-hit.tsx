import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PlacedFrames, PlacedMoment } from "../../src/search/export/types.ts";
import { type Hit, sceneLabel } from "../../src/search/types.ts";
import { clockTime, framesPerSecond } from "../../src/video/time-base.ts";
import { Button, Link } from "../common/controls.tsx";
import type { Loaded } from "../common/hooks.ts";
import { call } from "../common/host.ts";
import { Icon } from "../common/icon.tsx";
import { Pending } from "../common/layout.tsx";
import { Player } from "../common/player.tsx";
import { mainEvidence } from "./wording.ts";

interface Mark {
  name: string;
  label: string;
  /** What the player seeks to, in seconds. */
  time: number;
}

type Marks = [start: Mark, key: Mark, end: Mark];

function frameMarks(frames: PlacedFrames): Marks {
  // The middle of the frame, since a player may round its edge down to the frame before.
  const during = (frame: number): number => (frame + 0.5) / framesPerSecond(frames.media.rate);
  return [
    { name: "In", label: frames.inTimecode, time: during(frames.startFrame) },
    { name: "Key frame", label: frames.keyTimecode, time: during(frames.keyFrame) },
    { name: "Out", label: frames.outTimecode, time: during(frames.endFrame - 1) },
  ];
}

function marksOf({ frames, startMs, keyMs, endMs }: PlacedMoment): Marks {
  const mark = (name: string, ms: number): Mark => ({ name, label: clockTime(ms), time: ms / 1000 });
  return frames ? frameMarks(frames) : [mark("In", startMs), mark("Key frame", keyMs), mark("Out", endMs)];
}

function MatchLabel({ hit }: { hit: Hit }): VNode {
  if (hit.match === "full") {
    return (
      <span class="good">
        <Icon name="check" /> Full match
      </span>
    );
  }
  return (
    <span class="near-match">
      <Icon name="warning" /> Near match{hit.missing.length > 0 && `, missing: ${hit.missing.join(", ")}`}
    </span>
  );
}

export function ShownHit(props: { hit: Hit; placed: Loaded<PlacedMoment>; onLocate(): void }): VNode {
  const { hit, placed, onLocate } = props;
  const [cue, setCue] = useState<{ within: PlacedMoment; time: number }>();
  const moment = placed.loading ? undefined : placed.value;
  const marks = moment && marksOf(moment);
  const current = cue?.within === moment ? cue : undefined;
  // Where the player needs a clip, the clip holds only the start of a long span.
  const earliest = (current?.time ?? 0) - 60;
  return (
    <section class={hit.video ? "shown-hit with-video" : "shown-hit"} aria-label="Shown hit">
      {hit.video &&
        (marks ? (
          <Player
            video={hit.video}
            span={{ start: Math.max(marks[0].time, earliest), end: marks[2].time }}
            cue={current}
          />
        ) : (
          <div class="player">
            <Pending of={placed} />
          </div>
        ))}
      <div>
        <h2>{sceneLabel(hit)}</h2>
        <p>
          <MatchLabel hit={hit} />
        </p>
        <p class="hit-text">{mainEvidence(hit)}</p>
        <div class="marks">
          {marks?.map(({ name, label, time }) => (
            <div key={name} data-mark={name}>
              <span class="muted">{name}</span>
              {hit.video && moment ? (
                <Link title="Show this frame" onClick={() => setCue({ within: moment, time })}>
                  <code>{label}</code>
                </Link>
              ) : (
                <code>{label}</code>
              )}
              <Button appearance="icon" label={`Copy ${name} time`} onClick={() => call("copyText", { text: label })}>
                <Icon name="copy" />
              </Button>
            </div>
          ))}
        </div>
        {moment?.note && (
          <p class="muted">
            {moment.note} {!moment.frames && <Link onClick={onLocate}>Choose the video</Link>}
          </p>
        )}
      </div>
    </section>
  );
}
