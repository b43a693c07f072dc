import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../src/captions/types.ts";
import type { FootageForm, Still } from "../protocol.ts";
import { useCall } from "./hooks.ts";
import { Pending } from "./layout.tsx";

interface PlayerProps {
  /** A path on the extension's machine. */
  video: string;
  /** Playing stops at its end. */
  span: Span;
  /** The video time to show, by default the span's start. A new object seeks again. */
  cue?: { time: number };
  onTime?(time: number): void;
}

/** Plays the file itself where the editor can, else a short clip, else shows stills. */
export function Player(props: PlayerProps): VNode {
  return (
    <div class="player">
      <FootageOf key={props.video} {...props} />
    </div>
  );
}

/** Pauses on the frame at `end`, once; playing on goes past it. `timeupdate` would come several frames late. */
function stopAt(player: HTMLVideoElement, end: number): () => void {
  let last = Number.POSITIVE_INFINITY;
  const onFrame = (): void => {
    if (!player.paused && last < end && player.currentTime >= end) {
      player.pause();
      player.currentTime = end;
    }
    last = player.paused && player.currentTime >= end - 0.001 ? end : player.currentTime;
    request = player.requestVideoFrameCallback(onFrame);
  };
  let request = player.requestVideoFrameCallback(onFrame);
  return () => player.cancelVideoFrameCallback(request);
}

function FootageOf({ video, span, cue, onTime }: PlayerProps): VNode {
  const [from, setFrom] = useState<FootageForm>("original");
  const footage = useCall("footage", { video, span, from });
  const element = useRef<HTMLVideoElement>(null);
  const shown = footage.value;
  const [url, offset] = shown && "url" in shown ? [shown.url, shown.offset] : [null, 0];
  const time = cue?.time ?? span.start;
  // A clip of the last span holds the wrong footage until the next one arrives.
  const outdated = footage.loading && shown?.form !== "original";
  useEffect(() => {
    if (element.current) element.current.currentTime = Math.max(0, time - offset);
  }, [url, offset, time, cue, outdated]);
  useEffect(
    () => (element.current ? stopAt(element.current, span.end - offset) : undefined),
    [url, offset, span.end, outdated],
  );

  if (!shown || footage.error || outdated) return <Pending of={footage} />;
  if (shown.form === "none") return <p class="muted">{shown.reason}</p>;
  if (shown.form === "stills") return <NearestStill stills={shown.stills} time={time} />;

  const fallBack = (): void => setFrom(shown.form === "original" ? "clip" : "stills");
  return (
    <video
      ref={element}
      src={shown.url}
      data-offset={offset}
      aria-label="Footage"
      controls
      muted
      onError={fallBack}
      // A file whose picture cannot be decoded loads without an error, as sound alone.
      onLoadedMetadata={(event) => event.currentTarget.videoWidth === 0 && fallBack()}
      onTimeUpdate={(event) => onTime?.(event.currentTarget.currentTime + offset)}
    />
  );
}

function NearestStill({ stills, time }: { stills: Still[]; time: number }): VNode {
  const [chosen, choose] = useState<{ for: number; still: Still } | null>(null);
  const nearest = stills.toSorted((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time))[0];
  const shown = chosen?.for === time ? chosen.still : nearest;
  return (
    <div class="stills">
      <img src={shown?.url} alt={`The frame at ${shown?.time.toFixed(1)} s`} />
      <div>
        {stills.map((still) => (
          <button
            key={still.url}
            type="button"
            aria-pressed={still === shown}
            onClick={() => choose({ for: time, still })}
          >
            {still.time.toFixed(1)} s
          </button>
        ))}
      </div>
    </div>
  );
}
