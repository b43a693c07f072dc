import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../src/captions/types.ts";
import type { FootageForm, Still } from "../protocol.ts";
import { Button } from "./controls.tsx";
import { useCall } from "./hooks.ts";
import { Icon } from "./icon.tsx";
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

function FootageOf(props: PlayerProps): VNode {
  const { video, span, cue } = props;
  const [from, setFrom] = useState<FootageForm>("original");
  const footage = useCall("footage", { video, span, from });
  const shown = footage.value;
  // A clip of the last span holds the wrong footage until the next one arrives.
  if (!shown || footage.error || (footage.loading && shown.form !== "original")) {
    return (
      <div class="picture">
        <Pending of={footage} />
      </div>
    );
  }
  if (shown.form === "none") return <p class="muted">{shown.reason}</p>;
  if (shown.form === "stills") return <Stills stills={shown.stills} time={cue?.time ?? span.start} />;
  const fallBack = (): void => setFrom(shown.form === "original" ? "clip" : "stills");
  return <Video key={shown.url} {...props} url={shown.url} offset={shown.offset} onFailure={fallBack} />;
}

/** The browser's own controls would cover the picture, and count from the start of a clip. */
function Video(props: PlayerProps & { url: string; offset: number; onFailure(): void }): VNode {
  const { url, offset, span, cue, onTime, onFailure } = props;
  const element = useRef<HTMLVideoElement>(null);
  const [now, setNow] = useState(span.start);
  const [playing, setPlaying] = useState(false);
  const report = (time: number): void => {
    setNow(time);
    onTime?.(time);
  };
  const seek = (time: number): void => {
    if (element.current) element.current.currentTime = Math.max(0, time - offset);
    report(time);
  };
  useLayoutEffect(() => seek(cue?.time ?? span.start), [cue, span.start]);

  // `timeupdate` would come several frames after the end.
  useLayoutEffect(() => {
    const player = element.current;
    if (!player || !playing) return;
    const onFrame = (): void => {
      if (player.currentTime + offset < span.end) {
        report(player.currentTime + offset);
        request = requestAnimationFrame(onFrame);
      } else {
        player.pause();
        seek(span.end);
      }
    };
    let request = requestAnimationFrame(onFrame);
    return () => cancelAnimationFrame(request);
  }, [playing, span.end]);

  const toggle = (): void => {
    const player = element.current;
    if (!player?.paused) player?.pause();
    else {
      if (now >= span.end || player.ended) seek(span.start);
      // Pausing before it starts rejects this; a real failure fires `error`.
      player.play().catch(() => {});
    }
  };
  return (
    <>
      <video
        ref={element}
        class="picture"
        src={url}
        data-offset={offset}
        aria-label="Footage"
        muted
        onClick={toggle}
        onPlay={() => setPlaying(true)}
        onPause={() => setPlaying(false)}
        // A clip that ends with the span may do so between two checks, on a frame that was dropped.
        onEnded={() => seek(span.end)}
        onError={onFailure}
        // A file whose picture cannot be decoded loads without an error, as sound alone.
        onLoadedMetadata={(event) => event.currentTarget.videoWidth === 0 && onFailure()}
      />
      <div class="transport">
        <Button appearance="icon" label={playing ? "Pause" : "Play"} onClick={toggle}>
          <Icon name={playing ? "pause" : "play"} />
        </Button>
        <Scrubber min={span.start} max={span.end} step={0.1} value={now} time={now} onInput={seek} />
      </div>
    </>
  );
}

function Scrubber({
  time,
  onInput,
  ...range
}: Record<"min" | "max" | "step" | "value" | "time", number> & { onInput(value: number): void }): VNode {
  const text = `${time.toFixed(1)} s`;
  return (
    <>
      <input
        type="range"
        aria-label="Video time"
        aria-valuetext={text}
        {...range}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      />
      <span class="muted">{text}</span>
    </>
  );
}

function Stills({ stills, time }: { stills: Still[]; time: number }): VNode {
  const distances = stills.map((still) => Math.abs(still.time - time));
  const [chosen, choose] = useState<{ time: number; index: number } | null>(null);
  const index = chosen?.time === time ? chosen.index : distances.indexOf(Math.min(...distances));
  const shown = stills[index];
  return (
    <>
      <img class="picture" src={shown?.url} alt={`The frame at ${shown?.time.toFixed(1)} s`} />
      <div class="transport">
        <Scrubber
          min={0}
          max={stills.length - 1}
          step={1}
          value={index}
          time={shown?.time ?? time}
          onInput={(next) => choose({ time, index: next })}
        />
      </div>
    </>
  );
}
