// Several short videos on one server at once, so that its batch is as full as with a long one.
import { type CaptionJob, UnreadableVideo } from "./caption-video.ts";
import type { ReadyServer } from "./launch.ts";
import { SharedLog } from "./shared-log.ts";
import type { Watch } from "./watch.ts";

/** Captions with this server and watch, and hands `onAdded` on to its job. */
type Captioning<Result> = (
  server: ReadyServer,
  signal: Watch["signal"],
  onAdded?: CaptionJob["onAdded"],
) => Promise<Result>;

/** None begins before all are uploaded. An unreadable video is a result; any other failure stops them all. */
export async function captionTogether<Result>(
  server: ReadyServer,
  videos: Captioning<Result>[],
  signal: AbortSignal,
): Promise<(Result | UnreadableVideo)[]> {
  const [log, failed] = [new SharedLog(server.target), new AbortController()];
  const arrivals = videos.map(() => {
    let arrive = (): void => {};
    return { arrived: new Promise<void>((resolve) => (arrive = resolve)), arrive };
  });
  const all = Promise.all(arrivals.map(({ arrived }) => arrived));
  const results = videos.map(async (caption, at) => {
    const names: string[] = [];
    const onAdded: CaptionJob["onAdded"] = async (added) => {
      names.push(...added);
      arrivals[at]?.arrive();
      await all;
    };
    const own = videos.length > 1 && server.startLog !== null ? { ...server, target: log.viewFor(names) } : server;
    try {
      return await caption(own, AbortSignal.any([signal, failed.signal]), onAdded);
    } catch (error) {
      if (error instanceof UnreadableVideo) return error;
      failed.abort(error);
      throw error;
    } finally {
      arrivals[at]?.arrive();
    }
  });
  await Promise.allSettled(results);
  failed.signal.throwIfAborted();
  return Promise.all(results);
}
