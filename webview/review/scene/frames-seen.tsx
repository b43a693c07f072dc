import type { VNode } from "preact";
import type { ArmName } from "../../../src/captions/types.ts";
import { framesInside } from "../../../src/frames/traceback.ts";
import type { ChunkFrames } from "../../../src/frames/types.ts";
import type { ChunkDetail } from "../../../src/report/detail-types.ts";
import { counted } from "../../../src/score/wording.ts";
import { Link } from "../../common/controls.tsx";
import { useCall } from "../../common/hooks.ts";
import { call, inEditor } from "../../common/host.ts";
import { Section } from "../../common/layout.tsx";
import type { Still } from "../../protocol.ts";

const HYP_FIRST = ["hyp", "ref"] as const;
const TIME_SOURCES = {
  log: "times from the log",
  "caption file": "times from the caption file",
  inferred: "times inferred",
};

export function LogLink(props: {
  detail: ChunkDetail;
  arm: ArmName;
  line?: number | null;
  children: string;
}): VNode | null {
  const { detail, arm, line, children } = props;
  if (!line || !detail[arm].logFile) return null;
  const { scene, id, repeat } = detail;
  return (
    <Link
      title={`Open line ${line} of the server log`}
      onClick={() => call("openLogLine", { scene, id, repeat, arm, line })}
    >
      {children}
    </Link>
  );
}

function describeFrames({ count, motionLevel, timesFrom }: ChunkFrames): string {
  if (count === null) return "frames unknown";
  const parts = [counted(count, "frame"), motionLevel && `motion ${motionLevel}`];
  return [...parts, timesFrom ? TIME_SOURCES[timesFrom] : "times unknown"].filter(Boolean).join(", ");
}

type FramesProps = { detail: ChunkDetail; video: string | null; onCue(time: number): void };

function ArmFrames({ detail, onCue, arm, stills }: FramesProps & { arm: ArmName; stills?: Still[] }): VNode {
  const { frames } = detail[arm];
  const times = frames.times ?? [];
  const inLostEvent = (time: number): boolean =>
    detail.lostEvents.some((event) => framesInside({ ...frames, times: [time] }, event.time));
  return (
    <>
      <p>
        <b>{arm.toUpperCase()}</b> {describeFrames(frames)}.{" "}
        <LogLink detail={detail} arm={arm} line={frames.countLine}>
          EOS OF-only line
        </LogLink>
      </p>
      <ol class="thumbnails" aria-label={`${arm.toUpperCase()}'s frames`}>
        {times.map((time, index) => {
          const still = stills?.find((other) => other.time === time);
          const text = `${time.toFixed(2)} s`;
          return (
            <li key={index} class={inLostEvent(time) ? "inside" : undefined}>
              {still && (
                <button type="button" title="Show in the video" onClick={() => onCue(time)}>
                  <img src={still.url} alt={`The frame at ${text}`} />
                </button>
              )}
              {frames.timeLines && detail[arm].logFile ? (
                <LogLink detail={detail} arm={arm} line={frames.timeLines[index]}>
                  {text}
                </LogLink>
              ) : (
                text
              )}
              {inLostEvent(time) && <span class="screen-reader-only"> inside a lost event</span>}
            </li>
          );
        })}
      </ol>
    </>
  );
}

function BothArms(props: FramesProps): VNode {
  const { detail, video } = props;
  const times = HYP_FIRST.flatMap((arm) => detail[arm].frames.times ?? []);
  const stills = useCall("stills", video && inEditor ? { video, times, supersedes: true } : null).value;
  return (
    <>
      {HYP_FIRST.map((arm) => (
        <ArmFrames key={arm} arm={arm} stills={stills} {...props} />
      ))}
      {times.length > 0 && detail.lostEvents.length > 0 && (
        <p class="footnote">Outlined frames lie inside a lost event.</p>
      )}
    </>
  );
}

export function FramesSeen(props: FramesProps): VNode | null {
  const known = HYP_FIRST.filter((arm) => props.detail[arm].frames.count !== null);
  if (known.length === 0) return null;
  const hint = known.map((arm) => `${arm.toUpperCase()} ${props.detail[arm].frames.count}`).join(", ");
  return (
    <Section title="Frames seen" hint={hint}>
      <BothArms {...props} />
    </Section>
  );
}
