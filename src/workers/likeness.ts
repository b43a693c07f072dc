// The servers of one arm must be alike. A pool that mixes two configurations waters a loss down into a pass.
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import type { Sighting } from "../results/records.ts";

const TRAITS: [keyof Sighting, string][] = [
  ["model", "model"],
  ["version", "release"],
  ["frameCount", "frames for the same chunk"],
  ["inputTokens", "input tokens for the same request"],
];

export class UnlikeServers extends UserError {}

/** Nothing tells which of the two is the right one, so neither is just dropped. */
export function refuseUnlike(arm: string, first: Sighting, second: Sighting): void {
  for (const [trait, name] of TRAITS) {
    const [a, b] = [first[trait], second[trait]];
    if (!a || !b || a === b) continue;
    throw new UnlikeServers(
      redact(`The ${arm} servers differ in their ${name}: ${a} (${first.member}) and ${b} (${second.member}).`),
      "Give every server of an arm the same image and settings, then start a new run.",
    );
  }
}
