import { randomUUID } from "node:crypto";
import type { CaptionRequest } from "./requests.ts";
import { type Settings, USUAL_TOP_K } from "./settings.ts";

const USUAL = { temperature: 0.4, top_p: 0.8, seed: 1 };

/** How the model picks its tokens. */
export interface Sampler {
  /** Equal keys give equal noise. */
  key: unknown[];
  /** The added chance of overlooking an action. */
  oversight: number;
}

export function chooseSampler({ release, defaultTopK }: Settings, request: CaptionRequest): Sampler {
  const { temperature: asked, top_p: topP, top_k = USUAL_TOP_K, seed } = { ...USUAL, ...request };
  const topK = top_k === USUAL_TOP_K ? defaultTopK : top_k;
  // Release 3.2.0 passes vLLM no seed, and no temperature of 0, which leaves vLLM's own default of 1.
  const early = release === "3.2.0";
  const temperature = early && asked === 0 ? 1 : asked;
  // Even greedy decoding varies with what else is in the GPU's batch; the seed stands for that.
  if (temperature === 0 || topK === 1) return { key: [seed, 0, 1, null], oversight: 0 };
  const heat = temperature * topP * Math.min(1, topK / USUAL_TOP_K);
  const key = [early ? randomUUID() : seed, request.temperature, request.top_p, topK === USUAL_TOP_K ? null : topK];
  return { key, oversight: Math.max(0, heat - USUAL.temperature) / 2 };
}
