import * as z from "zod";
import { Source } from "../change/types.ts";
import { StoredInterval } from "./manifest-schema.ts";

const [text, number] = [z.string(), z.number()];

/** What `explain` found. It is the `details` of a result in the review's folder. */
export const Explanation = z.object({
  headline: text,
  /** What `delta` and `interval` are of: the score or, for answers, what was lost. */
  measure: text,
  /** Guilty ones only, worst first. */
  causes: z.array(
    z.object({
      settings: z.array(text),
      delta: number,
      interval: StoredInterval,
      /** Of the loss that all causes have. */
      share: number,
      /** `spread`: these settings lose together, and no few of them could be singled out. */
      kind: z.enum(["alone", "together", "spread"]),
      text,
      /** The trial that shows it. Null where the review itself does. */
      folder: text.nullable(),
    }),
  ),
  settings: z.array(
    z.object({
      name: text,
      sources: z.array(Source),
      finding: z.enum(["guilty", "clear", "unsure"]),
      text,
      /** Short enough to stand above its line. */
      brief: text,
    }),
  ),
  /** How the change does without the guilty settings. Null where none is left. */
  rest: text.nullable(),
  /** Captured in all arms, shifted windows included. */
  chunks: number,
});
export type Explanation = z.infer<typeof Explanation>;
