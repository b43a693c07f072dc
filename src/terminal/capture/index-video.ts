import { type IndexOptions, indexVideo } from "../../review/index-video.ts";
import { printResult } from "../job.ts";
import type { Action } from "../options.ts";

export const index: Action<IndexOptions> = async ([video = ""], options, job) => {
  const indexed = await indexVideo(video, options, job);
  const state = indexed.reused ? "was indexed already (--again captions it anew)" : "is indexed";
  printResult(
    options,
    indexed,
    () =>
      `${indexed.video} ${state}: ${indexed.chunks} chunks in ${indexed.folder}.\nSearch it: caption-review find "what happens" --video "${video}"`,
  );
};
