import * as z from "zod";

/** One row of people's labels, in seconds. An empty `label` says only that someone looked at the scene. */
export const Label = z.object({ scene: z.string(), start: z.number(), end: z.number(), label: z.string() });
export type Label = z.infer<typeof Label>;

/** A row as its file has it. `place` names it in a message, and `lines` are its first and last in a table. */
export interface WrittenLabel {
  place: string;
  lines?: [first: number, last: number];
  /** Null where the format has no such field. */
  scene: string | null;
  start: string;
  end: string;
  label: string;
}

export interface LabelledScene {
  name: string;
  video?: string | null;
  /** The length of its video, where that is known. */
  seconds?: number | null;
}
