import type { SelectorSettings } from "./settings.ts";
import { type Action, FRAME_RATE } from "./timeline.ts";

export interface Window {
  id: number;
  start: number;
  end: number;
}

export interface Selection {
  times: number[];
  /** The most moving cells that the selector saw; null under uniform sampling. */
  peakMotion: number | null;
}

const TWO_FRAMES = 2 / FRAME_RATE;

export function splitIntoChunks(start: number, end: number, duration: number, overlap: number): Window[] {
  if (duration === 0) return [{ id: 0, start, end }];
  const windows: Window[] = [];
  for (let at = start; end - at >= TWO_FRAMES; at += duration - overlap) {
    windows.push({ id: windows.length, start: at, end: Math.min(end, at + duration) });
  }
  return windows;
}

/** The first frame at or after each of `count` evenly spaced targets, which `phase` shifts by part of a step. */
export function uniformTimes({ start, end }: Window, count: number, phase = 0): number[] {
  const frames = Array.from({ length: count }, (_, index) =>
    Math.ceil((start + ((index + phase) * (end - start)) / count) * FRAME_RATE - 1e-6),
  );
  return [...new Set(frames)].map((frame) => frame / FRAME_RATE).filter((time) => time < end);
}

export function everyFrame(window: Window): number[] {
  return uniformTimes(window, Math.ceil((window.end - window.start) * FRAME_RATE));
}

/** A few even frames for a static chunk; for an active one, those with most motion, kept a little apart. */
export function selectByMotion(
  window: Window,
  sample: number[],
  actions: Action[],
  selector: SelectorSettings,
): Selection {
  const motionAt = (time: number): number =>
    actions.reduce((sum, action) => sum + (time >= action.start && time <= action.end ? action.motion : 0), 0);
  const ranked = (selector.fullStream ? everyFrame(window) : sample)
    .map((time) => ({ time, motion: motionAt(time) }))
    .sort((a, b) => b.motion - a.motion);
  const peakMotion = Math.round(ranked[0]?.motion ?? 0);
  if (peakMotion < selector.floor) return { times: uniformTimes(window, selector.staticCount, 0.5), peakMotion };

  const wanted = Math.round(selector.limit * Math.min(1, peakMotion / selector.full) * selector.tighten);
  const count = Math.min(selector.limit, Math.max(selector.minimum, wanted));
  if (selector.equidistant) return { times: uniformTimes(window, count, 0.5), peakMotion };
  const gap = (window.end - window.start) / (2.5 * count);
  const times: number[] = [];
  for (const { time } of ranked) {
    if (times.length < count && times.every((other) => Math.abs(other - time) >= gap)) times.push(time);
  }
  return { times: times.sort((a, b) => a - b), peakMotion };
}
