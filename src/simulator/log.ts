import type { Selection, Window } from "./sampling.ts";
import type { Settings } from "./settings.ts";
import { FRAME_RATE } from "./timeline.ts";

const LEVELS = {
  DEBUG: { rank: 10, colour: 96 },
  PERF: { rank: 15, colour: 95 },
  STATUS: { rank: 16, colour: 94 },
  INFO: { rank: 20, colour: 94 },
  WARNING: { rank: 30, colour: 93 },
  ERROR: { rank: 40, colour: 91 },
};
export const DECODERS = 3;

export interface Log {
  /** Output of the start script or of Python itself. */
  raw(line: string): void;
  server(level: keyof typeof LEVELS, message: string): void;
  /** One chunk per decoder. They run side by side, so their lines interleave. */
  selector(batch: { window: Window; selection: Selection }[]): void;
}

function gstreamerTime(seconds: number): string {
  const whole = Math.floor(seconds);
  const clock = new Date(whole * 1000).toISOString().slice(13, 19);
  return `${Math.floor(whole / 3600)}${clock}${(seconds - whole).toFixed(9).slice(1)}`;
}

function selectorMessages(window: Window, { times, peakMotion }: Selection): string[] {
  const cells = peakMotion ?? 0;
  const level = ["STATIC", "LOW", "MEDIUM", "HIGH"][[100, 1000, 2500].filter((bound) => cells >= bound).length];
  const motion = `avg=${(cells / 900).toFixed(2)} px/frame of_peak=${(cells / 300).toFixed(2)} level=${level}`;
  return [
    `FSELECT first-frame-in PTS=${gstreamerTime(window.start)}`,
    "FSELECT input-phase first-in->EOS = 84.0 ms",
    `EOS MOTION ${motion} highMotionCount=${Math.floor(cells / 200)} maxMovingCells=${cells} ofN=${times.length} (auto)`,
    `EOS OF-only -> ${times.length} frame(s)`,
    ...times.map(
      (time) => `OUT [eos_cached] frame=${Math.round((time - window.start) * FRAME_RATE)} PTS=${gstreamerTime(time)}`,
    ),
    `FSELECT residency first-in->last-out = 96.5 ms (input-phase first-in->EOS = 84.0 ms [SAD 11.0 ms], select-phase EOS->last-out = 12.5 ms, output ${times.length} frames)`,
  ];
}

export function createLog(settings: Settings, write: (text: string) => void): Log {
  const began = performance.now();
  const threshold =
    Object.entries(LEVELS).find(([name]) => name === settings.logLevel.toUpperCase())?.[1] ?? LEVELS.INFO;
  const raw = (line: string): void => write(`${line}\n`);
  const paint = (code: string, text: string): string =>
    settings.selectorLog === "coloured" ? `\x1b[${code}m${text}\x1b[00m` : text;
  const gstreamerLine = (decoder: number, message: string): string =>
    [
      gstreamerTime((performance.now() - began) / 1000),
      paint("35", "  412"),
      `0x7f3a5c00${decoder}b60`,
      paint("36", "INFO   "),
      paint(
        "00",
        `   nvdsframeselector gstnvdsframeselector.cpp:1184:gst_nvdsframeselector_process:<nvdsframeselector${decoder}>`,
      ),
      message,
    ].join(" ");
  return {
    raw,
    server(level, message) {
      if (LEVELS[level].rank < threshold.rank) return;
      const time = new Date().toISOString().slice(0, 23).replace("T", " ").replace(".", ",");
      raw(`${time} \x1b[${LEVELS[level].colour}m${level}\x1b[0m ${message}`);
    },
    selector(batch) {
      if (!settings.selector || settings.selectorLog === "off") return;
      const lines = batch.flatMap(({ window, selection }, decoder) =>
        selectorMessages(window, selection).map((message, step) => ({ step, text: gstreamerLine(decoder, message) })),
      );
      for (const { text } of lines.sort((a, b) => a.step - b.step)) raw(text);
    },
  };
}
