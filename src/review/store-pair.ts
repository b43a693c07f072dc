// Stores parts of a pair that both arms have captured, with what they showed about the settings.
import { ARMS, type ArmName } from "../captions/types.ts";
import { joinCaptures } from "../capture/pieces.ts";
import { settleStatus } from "../capture/setting-status.ts";
import type { Pair } from "../capture/status/evidence.ts";
import type { Capture } from "../capture/types.ts";
import type { ChangedSetting } from "../change/types.ts";
import { addFootage, addTries, earlierCapture } from "../results/footage.ts";
import type { SceneFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { storedMembers } from "../results/records.ts";
import type { Half } from "./capture-flight.ts";
import { settleOnMembers } from "./pool-evidence.ts";
import type { PlacedPlan, TurnPart } from "./turns.ts";

/** Fewer chunks show too little of a server's frames and tokens to go by. */
export const TELLING_CHUNKS = 6;

export interface CapturedPart extends Record<ArmName, Half> {
  part: TurnPart;
}

function withCaptures({ ref, hyp }: Pair, captures: Record<ArmName, Capture>): Pair {
  return { ref: { ...ref, capture: captures.ref }, hyp: { ...hyp, capture: captures.hyp } };
}

/** Gives the settings that this shows not to have been applied. */
function settleSettings(
  { run }: SceneFolder,
  group: PlacedPlan,
  pairs: Pair[],
  joined: Record<ArmName, Capture>,
): ChangedSetting[] {
  const change = readManifest(run)?.change;
  const last = pairs.at(-1);
  if (!change || !last) return [];
  const onMember = (pair: Pair): [string, Pair] => [
    pair.hyp.capture.origin?.worker ?? "",
    pair.hyp.capture.chunks.length < TELLING_CHUNKS ? withCaptures(pair, joined) : pair,
  ];
  const settings = storedMembers.read(run)
    ? settleOnMembers(run, change.settings, group.group.summary.settings, pairs.map(onMember))
    : change.settings.map((setting) => settleStatus(setting, withCaptures(last, joined)));
  if (JSON.stringify(settings) !== JSON.stringify(change.settings))
    updateManifest(run, { change: { ...change, settings } });
  return settings.filter(({ status }, at) => status === "not applied" && change.settings[at]?.status !== status);
}

/** Gives the settings that these parts show not to have been applied. */
export function storeParts(folder: SceneFolder, group: PlacedPlan, captured: CapturedPart[]): ChangedSetting[] {
  const sittings = captured.flatMap(({ part, ref: { evidence: ref }, hyp: { evidence: hyp } }) =>
    ref && hyp ? { spans: part.footage, ref, hyp } : [],
  );
  let unapplied: ChangedSetting[] = [];
  if (sittings.length > 0) {
    const [ref, hyp] = ARMS.map((arm) =>
      sittings.reduce<Capture | null>(
        (earlier, { [arm]: { capture, request } }) => (earlier ? joinCaptures(earlier, capture, request) : capture),
        earlierCapture(folder, arm),
      ),
    ) as [Capture, Capture];
    // Before the pair is saved, so that no stored pair lacks what it showed about the settings.
    unapplied = settleSettings(folder, group, sittings, { ref, hyp });
    const added = sittings.map(({ spans, ref, hyp }) => ({ spans, ref: ref.capture, hyp: hyp.capture }));
    addFootage(folder, added, { ref, hyp });
  }
  const tries = captured.flatMap(({ part, ref, hyp }) =>
    part.tries.map((window, at) => ({ window, ref: ref.tries[at] ?? [], hyp: hyp.tries[at] ?? [] })),
  );
  if (tries.length > 0) addTries(folder, tries);
  return unapplied;
}
