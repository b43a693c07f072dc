import { withoutThinking } from "./reply.ts";
import type { Completion } from "./transport.ts";

export const USUAL_TOKEN_LIMIT = 4096;
const RAISED_TOKEN_LIMIT = 32_000;

/** The limit went on reasoning, not on a text that loops, which has several characters for each token. */
function spentOnReasoning({ cutOff, text }: Completion, limit: number): boolean {
  return cutOff && withoutThinking(text).length < limit;
}

/** One model's limit on output tokens. It is raised for a call whose reasoning used it up, and stays so if that helps. */
export function tokenLimiter(usual: number): (send: (limit: number) => Promise<Completion>) => Promise<Completion> {
  let current = usual;
  return async (send) => {
    const limit = current;
    const first = await send(limit);
    if (limit >= RAISED_TOKEN_LIMIT || !spentOnReasoning(first, limit)) return first;
    const second = await send(RAISED_TOKEN_LIMIT);
    if (!second.cutOff) current = RAISED_TOKEN_LIMIT;
    return {
      ...second,
      calls: 2,
      inputTokens: first.inputTokens + second.inputTokens,
      outputTokens: first.outputTokens + second.outputTokens,
      costUsd: second.costUsd === null ? null : second.costUsd + (first.costUsd ?? 0),
    };
  };
}
