import type { FrameRange, MsRange, TimeBase } from "../../video/time-base.ts";

export const EXPORT_FORMATS = ["json", "srt", "xml", "edl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
export const EXPORT_NAMES: Record<ExportFormat, string> = {
  json: "JSON",
  srt: "SRT",
  xml: "FCP7 XML",
  edl: "CMX 3600 EDL",
};

/** A stretch of one video: a search hit or a regressed chunk. */
export interface Moment extends MsRange {
  id: string;
  /** The scene or reel that it belongs to. */
  scene: string;
  video: string | null;
  text: string;
  /** The instant that shows it best. By default, the middle. */
  keyMs?: number;
  /** Keeps the edges off nearby cuts, as speech and judged chunks need. */
  exact?: boolean;
}

/** A video's time base, or one made from a given rate where there is no video. */
export interface Media extends TimeBase {
  variableRate: boolean;
  size: { width: number; height: number } | null;
}

export interface PlacedFrames extends FrameRange {
  keyFrame: number;
  inTimecode: string;
  keyTimecode: string;
  /** Of the first frame that is not shown. */
  outTimecode: string;
  /** The frames that the captions' own times touch. */
  raw: FrameRange;
  startsOnCut: boolean;
  endsOnCut: boolean;
  media: Media;
}

/** With `frames`, `startMs` and `endMs` are the boundaries of those frames. */
export interface PlacedMoment extends Omit<Moment, "exact"> {
  keyMs: number;
  /** The captions' own times. */
  raw: MsRange;
  /** Null where the frame rate is unknown. */
  frames: PlacedFrames | null;
  /** Why there are no frames, or why cuts were not looked for. */
  note: string | null;
}
