import { describeError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { cachedReply, cacheReply } from "./cache.ts";
import { CallQueue } from "./queue.ts";
import { type Completion, InvalidReply, type Prompt, type Transport } from "./transport.ts";
import type { Answer, Model, ModelUsage, Question } from "./types.ts";

interface ModelSource {
  name: string;
  /** Tells apart models of one name: the server, and what it tells of the weights. */
  origin: string;
  workers: number;
  /** Runs at the first question that the cache cannot answer. */
  connect(): Promise<Transport>;
}

function read<T>(question: Question<T>, reply: string): Answer<T> {
  try {
    return { value: question.parse(reply) };
  } catch (error) {
    return { failure: describeError(error) };
  }
}

export function createModel(source: ModelSource): Model {
  const id = contentKey(source.name, source.origin);
  const queue = new CallQueue(source.workers);
  const usage: ModelUsage = { calls: 0, cachedCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: null };
  const inFlight = new Map<string, Promise<Answer<{ reply: string }>>>();
  let transport: Promise<Transport> | undefined;

  async function call(prompt: Prompt, signal: AbortSignal): Promise<Completion> {
    transport ??= source.connect();
    const send = await transport;
    usage.calls++;
    const completion = await send(prompt, signal);
    usage.calls += completion.calls - 1;
    usage.inputTokens += completion.inputTokens;
    usage.outputTokens += completion.outputTokens;
    if (completion.costUsd !== null) usage.costUsd = (usage.costUsd ?? 0) + completion.costUsd;
    return completion;
  }

  function askAfresh<T>(question: Question<T>, jobSignal: AbortSignal): Promise<Answer<{ reply: string; parsed: T }>> {
    let rejections = 0;
    return queue.run(async (signal, rejected) => {
      // At temperature 0 the same request would get the same reply.
      const correction = rejected ? ` Your reply ${++rejections} was rejected: ${rejected.fault}. Answer again.` : "";
      const prompt = { system: question.system + correction, user: question.user, json: { schema: question.schema } };
      const { text: reply, cutOff } = await call(prompt, signal);
      const answer = read(question, reply);
      if ("failure" in answer) throw new InvalidReply(answer.failure, reply, cutOff);
      return { reply, parsed: answer.value };
    }, jobSignal);
  }

  /** Runs outside the queue, so that the worker is already on its next call. */
  function keep(key: string, reply: string): void {
    try {
      cacheReply(key, reply);
    } catch (error) {
      // Nothing more is paid for that could not be kept.
      queue.stop(error);
      throw error;
    }
  }

  async function ask<T>(question: Question<T>, signal: AbortSignal): Promise<Answer<T>> {
    const key = contentKey(id, question.system, question.user, question.repeat ?? 1);
    const twin = inFlight.get(key);
    if (twin) {
      usage.cachedCalls++;
      const answer = await twin;
      return "value" in answer ? read(question, answer.value.reply) : answer;
    }
    const cached = cachedReply(key);
    const known = cached === null ? null : read(question, cached);
    if (known && "value" in known) {
      usage.cachedCalls++;
      return known;
    }

    const asked = askAfresh(question, signal);
    inFlight.set(key, asked);
    try {
      const answer = await asked;
      if ("failure" in answer) return answer;
      keep(key, answer.value.reply);
      return { value: answer.value.parsed };
    } finally {
      inFlight.delete(key);
    }
  }

  return { name: source.name, id, ask, usage: () => ({ ...usage }) };
}
