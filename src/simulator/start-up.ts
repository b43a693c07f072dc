import { setTimeout as sleep } from "node:timers/promises";
import { DECODERS, type Log } from "./log.ts";
import { uniformTimes } from "./sampling.ts";
import type { Settings } from "./settings.ts";

const OUT_OF_MEMORY =
  "ValueError: Free memory on device cuda:0 (67.92/121.69 GiB) on startup is less than desired GPU memory utilization (0.7, 85.18 GiB).";
const FOREVER_MS = 2 ** 31 - 1;
const PROGRESS_MS = 50;

function warmUpDecoders({ selector, selectorMissing }: Settings, log: Log): void {
  log.server("INFO", "Warmup DecoderProcess-0");
  if (selectorMissing)
    log.server("ERROR", "[fselect] CHOOSE_FSELECT=true but nvdsframeselector plugin is not available.");
  if (selector) {
    const options = `selection-count=${selector.limit}, cache-size=1200, equidistant-output=${Number(selector.equidistant)}, static-frame-count=${selector.staticCount}, min-changed-pixels=unsupported`;
    log.server("INFO", `[fselect] nvdsframeselector configured: ${options}`);
    const window = { id: 0, start: 0, end: 5 };
    for (const frames of [5, 3]) {
      log.selector(
        Array(DECODERS).fill({ window, selection: { times: uniformTimes(window, frames, 0.5), peakMotion: 400 } }),
      );
    }
  }
  log.server("INFO", "Warmup DecoderProcess-0 done");
}

/** Resolves with null once the server is ready, or with the exit code of a start that failed. */
export async function startUp(settings: Settings, log: Log, signal: AbortSignal): Promise<number | null> {
  const { faults, width, height } = settings;
  const wait = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
  const fail = (line: string, exitCode: number): number => {
    log.raw(line);
    return exitCode;
  };
  for (;;) {
    log.raw(`GPU has ${DECODERS - 1} decode engines`);
    log.raw("Free GPU memory is 45012 MiB");
    log.raw("Auto-selecting VLM Batch Size to 3");
    log.raw("Starting RTVI server in release mode");
    if (!faults.has("crash-loop")) break;
    log.raw(OUT_OF_MEMORY);
    await wait(Math.max(PROGRESS_MS, settings.startMs));
  }
  if (faults.has("missing-library")) {
    return fail("ImportError: libnvbufsurface.so.1.0.0: cannot open shared object file: No such file or directory", 1);
  }
  if (settings.pruningRate < 0 || settings.pruningRate >= 1) {
    return fail("Error: VLM_VIDEO_PRUNING_RATE must be greater than 0 and less than 1", 2);
  }
  if (!settings.remote) log.server("INFO", `Loading model from ${settings.modelPath}`);
  const downloadMs = faults.has("slow-start") ? Number(faults.get("slow-start") || 1000) : 0;
  for (let done = 0; done < downloadMs; done += PROGRESS_MS) {
    log.raw(`Downloading model: ${((100 * done) / downloadMs).toFixed(1)}%`);
    await wait(PROGRESS_MS);
  }
  await wait(faults.has("hang") ? FOREVER_MS : settings.startMs);
  if (faults.has("out-of-memory")) return fail(OUT_OF_MEMORY, 1);

  const jpeg = settings.remote ? "True" : "False";
  log.server(
    "INFO",
    `Model input config: InputConfig(num_frames=${settings.frames}, use_jpeg_encoding=${jpeg}, width=${width}, height=${height})`,
  );
  log.server("INFO", `Forcing input to VLM ${width}X${height}`);
  if (settings.pruningRate) log.server("INFO", `EVS enabled: video_pruning_rate=${settings.pruningRate.toFixed(2)}`);
  warmUpDecoders(settings, log);
  log.server("INFO", "Warmup VlmProcess-0");
  log.server("INFO", "Starting model warmup");
  if (faults.has("warmup-crash")) return fail("Fatal Python error: Segmentation fault", 1);
  log.server("INFO", "Warmup VlmProcess-0 done");
  log.raw("RTVI Server loaded");
  return null;
}
