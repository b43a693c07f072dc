import type { Plan } from "../../core/job.ts";
import { perform } from "../../core/lifecycle.ts";
import { type IndexedVideo, prepareIndex } from "../../review/index-video.ts";
import { requireOptions } from "../../spec/naming.ts";
import { type Action, resultOrPlan } from "../outcome.ts";

export const index: Action<IndexedVideo | Plan> = async (spec, job) => {
  requireOptions(spec, "video");
  return resultOrPlan(await perform(() => prepareIndex(spec.video, spec), spec, job), (indexed) => {
    const state = indexed.reused ? "was indexed already (--again captions it anew)" : "is indexed";
    const next = `Search it: caption-review find "what happens" --video "${spec.video}"`;
    return {
      value: indexed,
      text: () => `${indexed.video} ${state}: ${indexed.chunks} chunks in ${indexed.folder}.\n${next}`,
    };
  });
};
