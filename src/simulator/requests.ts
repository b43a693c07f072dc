import * as z from "zod";
import { ApiError } from "./http.ts";

const MAX_PROMPT = 10240;
const integer = (low: number, high: number): z.ZodOptional<z.ZodInt> => z.int().min(low).max(high).optional();
const number = (low: number, high: number): z.ZodOptional<z.ZodNumber> => z.number().min(low).max(high).optional();
const flag = z.boolean().optional();
const text = z
  .string()
  .refine((value) => [...value].length <= MAX_PROMPT, `String should have at most ${MAX_PROMPT} characters`);

const common = {
  model: z.string(),
  stream: flag,
  stream_options: z.strictObject({ include_usage: flag }).optional(),
  chunk_duration: integer(0, 3600),
  chunk_overlap_duration: integer(-3600, 3600),
  num_frames_per_second_or_fixed_frames_chunk: number(-1, 512),
  use_fps_for_chunking: flag,
  vlm_input_width: integer(0, 4096),
  vlm_input_height: integer(0, 4096),
  max_tokens: z.int().min(1).optional(),
  min_tokens: z.int().min(1).optional(),
  top_p: number(0, 1),
  top_k: number(1, 1000),
  seed: integer(1, 2 ** 32 - 1),
  ignore_eos: flag,
  enable_reasoning: flag,
  enable_audio: flag,
  response_format: z.strictObject({ type: z.enum(["text", "json_object"]) }).optional(),
  mm_processor_kwargs: z.looseObject({}).optional(),
  media_io_kwargs: z.looseObject({}).optional(),
};

export const captionRequest = z.strictObject({
  id: z.guid(),
  ...common,
  prompt: text,
  system_prompt: text.optional(),
  temperature: number(0, 1),
  media_info: z
    .strictObject({ type: z.literal("offset"), start_offset: integer(0, 4e9), end_offset: integer(0, 4e9) })
    .optional(),
  api_type: z.string().optional(),
  alert_category: z.string().max(500).optional(),
  preserve_reasoning_tags: flag,
});
export type CaptionRequest = z.infer<typeof captionRequest>;

const contentPart = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string() }),
  z.strictObject({
    type: z.literal("image_url"),
    image_url: z.strictObject({ url: z.string().max(10_000_000), detail: z.string().optional() }),
  }),
]);

export const chatRequest = z.strictObject({
  ...common,
  messages: z
    .array(z.strictObject({ role: z.string(), content: z.union([z.string(), z.array(contentPart)]) }))
    .min(1)
    .max(100),
  temperature: number(0, 2),
  stop: z.unknown().optional(),
  frequency_penalty: number(-2, 2),
  presence_penalty: number(-2, 2),
});

export function invalidField(path: PropertyKey[], reason: string): ApiError {
  const place = ["body", ...path].map((part) => `'${String(part)}'`).join(", ");
  return new ApiError(422, "InvalidParameters", `(${place}): ${reason}`);
}

/** Reports only the first fault, as the server does. */
export function parseBody<T>(schema: z.ZodType<T>, body: Buffer): T {
  let json: unknown;
  try {
    json = JSON.parse(body.toString());
  } catch {
    throw invalidField([], "JSON decode error");
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue?.code === "unrecognized_keys") {
    throw invalidField([...issue.path, ...issue.keys.slice(0, 1)], "Extra inputs are not permitted");
  }
  throw invalidField(issue?.path ?? [], issue?.message ?? "");
}
