export interface Prompt {
  /** Left out when empty. */
  system: string;
  /** Shown before `user`, each after its label. */
  pictures?: { label: string; jpeg: Buffer }[];
  user: string;
  /** The reply must be one JSON object. The schema is enforced where the server can. */
  json?: { schema?: object };
  /** Request fields that are sent in place of the usual ones, even if the server refuses them. */
  fields?: Record<string, unknown>;
}

export interface Completion {
  text: string;
  /** It ended at the limit on tokens. */
  cutOff: boolean;
  /** How many calls were paid for. */
  calls: number;
  inputTokens: number;
  /** Those of them that the server had in its cache, where it says. */
  cachedTokens?: number;
  outputTokens: number;
  costUsd: number | null;
}

/** One try at one call. Throws `CallError` when that call failed, and `UserError` when every call would. */
export type Transport = (prompt: Prompt, signal: AbortSignal) => Promise<Completion>;

/** `refused` fails this question for good. The other kinds are worth another try. */
export type CallFailure = "rate limit" | "server" | "unreachable" | "late" | "invalid" | "refused";

export class CallError extends Error {
  constructor(
    message: string,
    readonly kind: CallFailure,
    readonly retryAfterMs: number | null = null,
  ) {
    super(message);
    this.name = "CallError";
  }
}

/** A reply arrived but cannot be used. One that ran out of tokens would do so again. */
export class InvalidReply extends CallError {
  constructor(
    readonly fault: string,
    readonly reply: string,
    cutOff = false,
  ) {
    super(
      cutOff ? "The model ran out of tokens before its answer was complete." : `The reply was not valid: ${fault}.`,
      cutOff ? "refused" : "invalid",
    );
  }
}

export function failureKind(status: number): CallFailure {
  if (status === 429) return "rate limit";
  return status >= 500 || status === 408 || status === 409 ? "server" : "refused";
}
