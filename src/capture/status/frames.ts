import { ARMS } from "../../captions/types.ts";
import { FRAMES_FIELD, FRAMES_VARIABLE } from "../../change/names.ts";
import type { CapturedChunk } from "../types.ts";
import {
  applied,
  differ,
  type Evidence,
  type Finding,
  notApplied,
  type Pair,
  unverified,
  variable,
} from "./evidence.ts";

export const SAME_FRAME_COUNTS = "Both servers used the same number of frames in every chunk.";
const FRAME_SETTINGS = [FRAMES_VARIABLE, "VLM_USE_FPS_FOR_CHUNKING", FRAMES_FIELD, "use_fps_for_chunking"];
const ROUNDING = 0.001;

function seconds({ window }: CapturedChunk): number {
  return window ? window.end - window.start : 0;
}

/** The frame counts of the full-length chunks, since a short last one may hold fewer frames than were asked for. */
export function fullChunkCounts({ capture: { chunks } }: Evidence): number[] {
  const longest = Math.max(...chunks.map(seconds));
  return chunks.flatMap((chunk) => (seconds(chunk) > longest - ROUNDING && chunk.frameCount) || []);
}

function askedRate(name: string, side: Evidence): { frames: number; perSecond: boolean } {
  const { request } = side;
  const { fps, num_frames } = (name === "media_io_kwargs" && Object(request[name]).video) || {};
  if (fps || num_frames) return { frames: Number(fps || num_frames), perSecond: Boolean(fps) };
  return request[FRAMES_FIELD]
    ? { frames: Number(request[FRAMES_FIELD]), perSecond: request.use_fps_for_chunking === true }
    : { frames: Number(variable(side, FRAMES_VARIABLE)), perSecond: variable(side, "VLM_USE_FPS_FOR_CHUNKING") !== "" };
}

/** The frames that a full chunk should have. Null for the model's own default, for every frame, and under the selector. */
export function askedCount(name: string, side: Evidence): number | null {
  const { sampling, chunks } = side.capture;
  const selects = sampling === "unknown" ? variable(side, "CHOOSE_FSELECT") === "true" : sampling === "selector";
  const { frames, perSecond } = askedRate(name, side);
  if (selects || !(frames > 0)) return null;
  return Math.max(1, Math.floor(frames * (perSecond ? Math.max(...chunks.map(seconds)) : 1) + ROUNDING));
}

/** Whether each arm's chunks have the frames that its own settings ask for. Null where the counts cannot tell. */
export function framesFinding(name: string, pair: Pair): Finding | null {
  if (!FRAME_SETTINGS.includes(name) && name !== "media_io_kwargs") return null;
  const most = (side: Evidence): number => Math.max(0, ...fullChunkCounts(side));
  const arms = ARMS.map((arm) => ({ arm, asked: askedCount(name, pair[arm]), used: most(pair[arm]) }));
  if (arms.some(({ used }) => used === 0) || arms.every(({ asked }) => asked === null)) return null;
  const [ref, hyp] = [most(pair.ref), most(pair.hyp)];
  const missed = arms.filter(({ asked, used }) => asked !== null && asked !== used);
  // A slow or very short video has only so many frames to give, and has as few for the other arm.
  const impossible = missed.find(({ asked, used }) => used > Number(asked) || used < Math.max(ref, hyp));
  const wrong = impossible ?? missed[0];
  if (!wrong) {
    const shows = differ(pair, most) && differ(pair, (side) => askedCount(name, side));
    return shows ? applied(`The servers used ${ref} and ${hyp} frames a chunk, as their arms ask.`) : null;
  }
  const cause = `The ${wrong.arm.toUpperCase()} server used ${wrong.used} frames a chunk, where its arm asks for ${wrong.asked}.`;
  if (impossible) return notApplied(cause);
  return ref === hyp ? notApplied(SAME_FRAME_COUNTS) : unverified(`${cause} The footage may have no more.`);
}
