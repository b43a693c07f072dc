import { rmSync } from "node:fs";
import type { ChangeSummary } from "../change/types.ts";
import { rememberSpec } from "../core/resume.ts";
import { redact } from "../platform/secrets.ts";
import { hasPair } from "../results/captures.ts";
import { removeExported } from "../results/exporter.ts";
import { byName, type RunFolder } from "../results/layout.ts";
import { type Manifest, readManifest, updateManifest } from "../results/manifest.ts";
import { storedLabels } from "../results/records.ts";
import { requestKey } from "../truth/request.ts";
import { refServersKey } from "./continued-run.ts";
import { type GroupPlan, type ReviewPlan, STAGES } from "./plan.ts";
import { absentScenes } from "./scenes.ts";

/** What earlier captures showed about the settings stands, unless it was nothing and the reviewer now vouches. */
function withEarlierFindings(read: ChangeSummary, earlier: ChangeSummary | null | undefined): ChangeSummary {
  const settings = earlier?.settings.map((setting) => {
    const attested = read.settings.find(({ name, status }) => name === setting.name && status === "attested");
    return attested && setting.status === "unverified"
      ? { ...setting, status: attested.status, evidence: attested.evidence }
      : setting;
  });
  // An edit that reaches no server leaves the captures as they are, so it may have come or gone since.
  const isStray = ({ serverName, kind }: ChangeSummary["settings"][number]): boolean =>
    serverName === null && kind !== "service";
  return settings
    ? { ...read, settings: [...settings.filter((setting) => !isStray(setting)), ...read.settings.filter(isStray)] }
    : read;
}

function describeGroup(
  folder: RunFolder,
  { group, schedule, task, truth, refusal }: GroupPlan,
  plan: ReviewPlan,
): Partial<Manifest> {
  const earlier = readManifest(folder);
  const scenes = truth.scenes.map(({ name, video, videoHash, context, seconds }) => ({
    name,
    video,
    videoHash,
    context,
    seconds,
  }));
  const kept = earlier?.scenes.filter(({ name }) => !scenes.some((scene) => scene.name === name)) ?? [];
  const absent = [...(earlier?.absentScenes ?? []), ...absentScenes(plan.change.lead.config, plan.spec, plan.scenes)]
    .filter(({ name }) => ![...kept, ...scenes].some((scene) => scene.name === name))
    // Choosing other scenes on a resume does not excuse a missing video.
    .sort((a, b) => Number(a.lacksVideo) - Number(b.lacksVideo));
  const footage = {
    absentScenes: [...new Map(absent.map((scene) => [scene.name, scene])).values()],
    scenes: [...kept, ...scenes].sort((a, b) => byName(a.name, b.name)),
    truthKey: requestKey(truth.request),
    task,
    incidentKinds: group.config.incidents,
  };
  if (!STAGES[plan.stage].captures) return footage;
  const captured = folder.scenes().some(hasPair) ? earlier : null;
  const change = plan.spec.noiseFloor
    ? { ...group.summary, settings: [], unread: [] }
    : withEarlierFindings(group.summary, captured?.change);
  // A resumed run is given its base as a commit, which can never be seen to move.
  if (change.baseName === change.baseCommit) change.baseName = earlier?.change?.baseName ?? change.baseName;
  const obstacles = plan.spec.noiseFloor ? [] : [...new Set([...(captured?.obstacles ?? []), ...group.obstacles])];
  const failure = refusal && redact(refusal.message);
  const { margin, budget } = group.config;
  return {
    ...footage,
    repeats: plan.repeats,
    margin,
    budget: plan.spec.noiseFloor ? {} : budget,
    schedule,
    servers: refServersKey(group, plan.spec),
    change,
    obstacles,
    failure,
  };
}

/** Stores the plan in the manifests of the run and its groups, keeping what earlier captures found. */
export function describeRun(run: RunFolder, plan: ReviewPlan): void {
  const { spec, change, groups, identity } = plan;
  // They would give the earlier verdict for a run that is stopped from here on.
  if (groups.some(({ placed }) => placed)) {
    rmSync(run.file("verdict.json"), { force: true });
    removeExported(run, run.file("summary.md"));
  }
  if (identity) rememberSpec(run, { ...spec, base: change.summary.baseCommit ?? undefined });
  for (const group of groups)
    updateManifest(run.group(group.number), describeGroup(run.group(group.number), group, plan));
  for (const folder of groups.map(({ number }) => run.group(number))) {
    // A reviewer's marks are in the working tree's file, and not yet in the base revision's.
    if (plan.labels && (spec.labels || !storedLabels.read(folder)?.edited)) storedLabels.write(folder, plan.labels);
  }
  // Last, so that a run never counts a group that has no manifest.
  updateManifest(run, {
    groups: Math.max(1, groups.length),
    ...(identity && { identity }),
    ...(groups.length === 0 && { change: change.summary, scenes: [] }),
  });
}
