import { describeError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { cachedReply, cacheReply } from "./cache.ts";
import { CallQueue, InvalidReply } from "./queue.ts";
import type { Completion, Transport } from "./transport.ts";
import type { Answer, Model, ModelUsage, Question } from "./types.ts";

export interface ModelSource {
  name: string;
  /** Tells apart models of one name on different servers. */
  origin: string;
  workers: number;
  /** Runs at the first question that the cache cannot answer. */
  connect(): Promise<Transport>;
}

function faultIn(question: Question<unknown>, reply: string): string | null {
  try {
    question.parse(reply);
    return null;
  } catch (error) {
    return describeError(error);
  }
}

export function createModel(source: ModelSource): Model {
  const id = contentKey(source.name, source.origin);
  const queue = new CallQueue(source.workers);
  const usage: ModelUsage = { calls: 0, cachedCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: null };
  const inFlight = new Map<string, Promise<Answer<string>>>();
  let transport: Promise<Transport> | undefined;

  function count(completion: Completion): void {
    usage.inputTokens += completion.inputTokens;
    usage.outputTokens += completion.outputTokens;
    if (completion.costUsd !== null) usage.costUsd = (usage.costUsd ?? 0) + completion.costUsd;
  }

  async function askAfresh(key: string, question: Question<unknown>, jobSignal: AbortSignal): Promise<Answer<string>> {
    let rejections = 0;
    const answer = await queue.run(async (signal, rejected) => {
      // At temperature 0 the same request would get the same reply.
      const correction = rejected ? ` Your reply ${++rejections} was rejected: ${rejected.message}. Answer again.` : "";
      transport ??= source.connect();
      const send = await transport;
      usage.calls++;
      const completion = await send({ system: question.system + correction, user: question.user }, signal);
      count(completion);
      const fault = faultIn(question, completion.text);
      if (fault !== null) throw new InvalidReply(fault, completion.text);
      return completion.text;
    }, jobSignal);
    // Outside the queue, so that the worker is already on its next call.
    if ("value" in answer) cacheReply(key, answer.value);
    return answer;
  }

  function validReply(question: Question<unknown>, signal: AbortSignal): Promise<Answer<string>> | Answer<string> {
    const key = contentKey(id, question.system, question.user, question.repeat ?? 1);
    const cached = cachedReply(key);
    const known = cached !== null && faultIn(question, cached) === null ? { value: cached } : inFlight.get(key);
    if (known) {
      usage.cachedCalls++;
      return known;
    }
    const asked = askAfresh(key, question, signal).finally(() => inFlight.delete(key));
    inFlight.set(key, asked);
    return asked;
  }

  return {
    name: source.name,
    id,
    async ask<T>(question: Question<T>, signal: AbortSignal): Promise<Answer<T>> {
      const answer = await validReply(question, signal);
      return "value" in answer ? { value: question.parse(answer.value) } : answer;
    },
    usage: () => ({ ...usage }),
  };
}
