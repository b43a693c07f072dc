import PQueue from "p-queue";
import { describeError } from "../../platform/errors.ts";
import { framesInVideo } from "../../video/clips.ts";
import { probeVideo } from "../../video/probe.ts";
import { cutsNearEdges, snapToCuts } from "../../video/snap.ts";
import { type FrameRange, type FrameRate, frameAt, frameToMs, toFrames, toMs } from "../../video/time-base.ts";
import { clockOf, timecode } from "../../video/timecode.ts";
import type { Media, Moment, PlacedMoment } from "./types.ts";

interface PlaceOptions {
  /** Used for moments whose video is unknown or unreadable. */
  rate?: FrameRate;
  /** False skips the search for cuts, which decodes about four seconds of video a moment. */
  snap?: boolean;
  signal?: AbortSignal;
}

const NO_VIDEO = "There is no video to take the frame rate from.";

function inMilliseconds({ id, scene, video, text, startMs, endMs, keyMs }: Moment, note: string | null): PlacedMoment {
  const raw = { startMs: Math.round(startMs), endMs: Math.round(endMs) };
  return { id, scene, video, text, ...raw, keyMs: Math.round(keyMs ?? (startMs + endMs) / 2), raw, frames: null, note };
}

function onFrames(moment: PlacedMoment, media: Media, raw: FrameRange, cuts: number[]): PlacedMoment {
  const { rate } = media;
  const snapped = snapToCuts(raw, cuts, rate);
  const keyFrame = Math.max(snapped.startFrame, Math.min(frameAt(moment.keyMs, rate), snapped.endFrame - 1));
  const clock = clockOf(media);
  const labels = {
    inTimecode: timecode(snapped.startFrame, clock),
    keyTimecode: timecode(keyFrame, clock),
    outTimecode: timecode(snapped.endFrame, clock),
  };
  const frames = { ...snapped, keyFrame, ...labels, raw, media };
  return { ...moment, ...toMs(snapped, rate), keyMs: frameToMs(keyFrame, rate), frames };
}

function withoutVideo(moment: Moment, cause: string, rate: FrameRate | undefined): PlacedMoment {
  if (!rate) return inMilliseconds(moment, cause);
  const raw = toFrames(moment, { rate, frameCount: Number.POSITIVE_INFINITY });
  const media = { rate, frameCount: raw.endFrame, startTimecode: null, variableRate: false, size: null };
  return onFrames(inMilliseconds(moment, moment.video === null ? null : cause), media, raw, []);
}

/** A video that is missing or unreadable leaves a `note` and never fails the search. */
export async function placeMoment(moment: Moment, options: PlaceOptions = {}): Promise<PlacedMoment> {
  const { snap = true, signal } = options;
  if (moment.video === null) return withoutVideo(moment, NO_VIDEO, options.rate);
  try {
    const video = await probeVideo(moment.video);
    const { rate, frameCount, startTimecode, variableRate, width, height } = video;
    const raw = framesInVideo(video, moment);
    const placed = { ...inMilliseconds(moment, null), video: video.path };
    const search = snap && !moment.exact ? cutsNearEdges(video, raw, signal) : Promise.resolve([]);
    const cuts = await search.catch((error: unknown) => {
      signal?.throwIfAborted();
      placed.note = `The edges were not moved to cuts: ${describeError(error)}`;
      return [];
    });
    return onFrames(placed, { rate, frameCount, startTimecode, variableRate, size: { width, height } }, raw, cuts);
  } catch (error) {
    signal?.throwIfAborted();
    return withoutVideo(moment, describeError(error), options.rate);
  }
}

export function placeMoments(moments: Moment[], options: PlaceOptions = {}): Promise<PlacedMoment[]> {
  return new PQueue({ concurrency: 3 }).addAll(moments.map((moment) => () => placeMoment(moment, options)));
}
