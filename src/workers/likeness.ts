// The servers of one arm must be alike. A pool that mixes two configurations waters a loss down into a pass.
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";

/** What shows of a server from outside. The counts are of one chunk that every member is given. */
export const Likeness = z.object({
  model: z.string(),
  version: z.string().nullable(),
  frameCount: z.number().optional(),
  inputTokens: z.number().optional(),
});
export type Likeness = z.infer<typeof Likeness>;
type Sighting = [member: string, seen: Likeness];

const TRAITS: [keyof Likeness, string][] = [
  ["model", "model"],
  ["version", "release"],
  ["frameCount", "frames for the same chunk"],
  ["inputTokens", "input tokens for the same chunk"],
];

/** Nothing tells which of the two is the right one, so neither is just dropped. */
export function refuseUnlike(arm: string, [one, first]: Sighting, [other, second]: Sighting): void {
  for (const [trait, name] of TRAITS) {
    const [a, b] = [first[trait], second[trait]];
    if (!a || !b || a === b) continue;
    throw new UserError(
      redact(`The ${arm} servers differ in their ${name}: ${a} (${one}) and ${b} (${other}).`),
      "Give every server of an arm the same image and settings, then start a new run.",
    );
  }
}
