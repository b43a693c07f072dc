import { CAPTION_PROMPT } from "../capture/prompt.ts";
import { chunking, type RequestFields } from "../capture/settings.ts";
import { contentKey } from "../platform/hash.ts";

const CHUNK_SECONDS = 10;

/** What ground truth is asked, in RT-VLM's request fields. */
export interface TruthRequest extends RequestFields {
  prompt: string;
}

/** Ground truth answers `prompt`, or else the built-in one, and is cut into the same chunks as the request `like`. */
export function truthRequest(prompt: string | null, like: RequestFields): TruthRequest {
  const shared = ["chunk_duration", "chunk_overlap_duration"].filter((name) => name in like);
  return {
    chunk_duration: CHUNK_SECONDS,
    ...Object.fromEntries(shared.map((name) => [name, like[name]])),
    prompt: prompt ?? CAPTION_PROMPT,
  };
}

/** All that decides what ground truth a request gives, apart from the video and the model. */
export function requestKey(request: TruthRequest): string {
  return contentKey(chunking(request), request.prompt);
}
