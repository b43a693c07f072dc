import * as z from "zod";

const count = z.number().catch(0);

/** Token counts as the Messages API and the `claude` CLI report them. */
export const anthropicUsage = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .transform((usage) => ({
    inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
    outputTokens: usage.output_tokens,
  }))
  .catch({ inputTokens: 0, outputTokens: 0 });
