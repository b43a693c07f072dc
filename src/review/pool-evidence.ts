// What holds for one member of a pool says nothing of the others. Each must be alike, and show the change itself.
import { statSync } from "node:fs";
import type { ArmName } from "../captions/types.ts";
import { captionFirstChunk, UnreadableVideo } from "../capture/caption-video.ts";
import { settleStatus } from "../capture/setting-status.ts";
import type { Pair } from "../capture/status/evidence.ts";
import type { Watch } from "../capture/watch.ts";
import type { ChangedSetting } from "../change/types.ts";
import type { Arm } from "../core/arms.ts";
import type { StartedServer } from "../core/scheduler.ts";
import { redact } from "../platform/secrets.ts";
import type { RunFolder } from "../results/layout.ts";
import { storedMembers } from "../results/records.ts";
import { refuseUnlike } from "../workers/likeness.ts";
import type { VideoScene } from "./scenes.ts";

const NOTHING_YET = { first: {}, findings: {} };
/** A setting has the first of these statuses that any member gives it. */
const WORST_FIRST: ChangedSetting["status"][] = ["not applied", "unverified", "attested", "ignored", "applied"];

const keyOf = ({ kind, name, serverName }: ChangedSetting): string => `${kind} ${name} ${serverName}`;

/** The first chunk of the scene that the others were given, or else of the smallest video that the server can read. */
async function probe(
  server: StartedServer,
  { request }: Arm,
  scenes: VideoScene[],
  given: string | undefined,
  watch: Watch,
): Promise<{ scene: string; frameCount?: number; inputTokens?: number } | null> {
  const rank = new Map(scenes.map((scene) => [scene, scene.name === given ? -1 : statSync(scene.video).size]));
  for (const { name, video } of scenes.toSorted((a, b) => Number(rank.get(a)) - Number(rank.get(b)))) {
    try {
      const { frameCount, inputTokens } = (await captionFirstChunk(server, video, request, watch)) ?? {};
      return { scene: name, frameCount, inputTokens };
    } catch (error) {
      if (!(error instanceof UnreadableVideo)) throw error;
    }
  }
  return null;
}

/**
 * Refuses a server that differs from the first that this arm had, in this sitting or an earlier one. The settings of a
 * standing server cannot be seen, so it is given a chunk, which also warms it up.
 */
export async function admit(
  folder: RunFolder,
  { side, arm }: { side: ArmName; arm: Arm },
  server: StartedServer,
  scenes: VideoScene[],
  watch: Watch,
): Promise<void> {
  const given = storedMembers.read(folder)?.first[side]?.scene;
  const probed = server.member.standing ? await probe(server, arm, scenes, given, watch) : null;
  const own = { member: server.member.description, model: redact(server.model), version: server.version, ...probed };
  const record = storedMembers.read(folder) ?? NOTHING_YET;
  const first = storedMembers.read(folder)?.first[side];
  if (!first) return storedMembers.write(folder, { ...record, first: { ...record.first, [side]: own } });
  const { member, model, version } = own;
  const earlier = first.member === member ? { ...first, member: `${member}, earlier` } : first;
  refuseUnlike(arm.name, earlier, first.scene === own.scene ? own : { member, model, version });
}

/** Settles each member's statuses, which start as `planned`, with its own pair. Gives the worst of each setting. */
export function settleOnMembers(
  folder: RunFolder,
  settings: ChangedSetting[],
  planned: ChangedSetting[],
  pairs: [member: string, pair: Pair][],
): ChangedSetting[] {
  const record = storedMembers.read(folder) ?? NOTHING_YET;
  const before = JSON.stringify(record);
  const findings: Record<string, Record<string, Pick<ChangedSetting, "status" | "evidence">>> = { ...record.findings };
  const settled = settings.map((setting) => {
    const key = keyOf(setting);
    const start = planned.find((other) => keyOf(other) === key) ?? setting;
    const onMember = (member: string): ChangedSetting => {
      const found = findings[member]?.[key];
      // The reviewer may have vouched for it since.
      return !found || (found.status === "unverified" && start.status === "attested") ? start : { ...start, ...found };
    };
    // What was found before there was a pool stands.
    if (setting.status === "not applied" && !Object.values(findings).some((own) => own[key]?.status === "not applied"))
      return setting;
    for (const [member, pair] of pairs) {
      const { status, evidence } = settleStatus(onMember(member), pair);
      findings[member] = { ...findings[member], [key]: { status, evidence } };
    }
    const all = Object.keys(findings).map((member) => ({ member, ...onMember(member) }));
    const [worst] = all.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
    if (!worst) return setting;
    const isOdd = all.some(({ status }) => status !== worst.status);
    return {
      ...setting,
      status: worst.status,
      evidence: isOdd ? `${worst.evidence} That is on one worker (${worst.member}).` : worst.evidence,
    };
  });
  if (JSON.stringify({ ...record, findings }) !== before) storedMembers.write(folder, { ...record, findings });
  return settled;
}
