import type { Span } from "../captions/types.ts";
import { ARMS, type ArmName } from "../captions/types.ts";
import { detach } from "../platform/detach.ts";
import { UserError } from "../platform/errors.ts";
import { freeLongScenes, keepHeapSmallOnceLarge } from "../platform/heap.ts";
import { isEmpty, lackedBy, readTries, type Wanted } from "../results/footage.ts";
import { hasScoreTables } from "../results/importer.ts";
import { SceneJudgements } from "../results/judgements.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import type { ReviewerNote } from "../results/records.ts";
import type { SceneCaptions } from "../results/scene-captions.ts";
import { missingSources, readSceneCaptions } from "../results/scene-captions.ts";
import { isWhole, startsIn } from "../rounds/spans.ts";
import type { TriedAlarm } from "../score/doubts.ts";
import { poolTries, type TriedIncident } from "../score/incidents.ts";
import { judgedOnly, type SceneChunks, sceneChunks } from "../score/totals.ts";
import type { Axes } from "../score/types.ts";
import { counted } from "../score/wording.ts";
import { nameOption } from "../spec/naming.ts";
import { type IncidentFinder, loadFinder } from "./chunk-incidents.ts";
import type { SceneMaterial } from "./chunk-review.ts";
import { type Captioned, examplesOf } from "./examples.ts";
import { type RepeatResult, scoreRepeat } from "./repeat-result.ts";
import { readCosts } from "./savings.ts";
import { readEvidence } from "./scene-evidence.ts";
import { SceneTries } from "./shifted-tries.ts";
import { differencesFromStored, scoreFromTables } from "./stored-scores.ts";
import { trueIncidents } from "./true-incidents.ts";
import type { Example } from "./types.ts";

export interface Scoring {
  run: RunFolder;
  judge: string;
  hypVer: string | undefined;
  repeats: number[];
  notes: ReviewerNote[];
  /** By scene, what the run's rounds set out to capture. */
  wanted: Map<string, Wanted>;
  /** Called with each scene's captions and judgements, for a caller that shows single chunks later. */
  keep?(material: SceneMaterial, evidence: RepeatResult["evidence"], reread: () => SceneMaterial): void;
}

export interface SceneResult extends SceneChunks {
  name: string;
  results: RepeatResult[];
  /** In time order, each with its tries from all repeats. */
  incidents: TriedIncident[];
  /** HYP's false alarms in chunks where REF has fewer. */
  alarms: TriedAlarm[];
  examples: Example[];
  covered: Span[];
  /** How many incidents lie outside it. */
  uncaptured: number;
  /** Where the last chunk that is known ends, captured or not. */
  end: number;
  /** Why a repeat gave nothing, or not all. `pending`: it has not been captured yet. */
  failures: { repeat: number; error: UserError; pending: boolean }[];
  fromTables: boolean;
  /** For a scene of which only `summary.csv` is left. */
  storedSummary: Record<ArmName, Axes> | null;
}

export function hasOnlyTables(scene: SceneFolder): boolean {
  return missingSources(scene).length === 3 && hasScoreTables(scene);
}

async function uncapturedIncidents({
  covered,
  unusedTruth,
  labels,
  task,
  incidentKinds,
}: SceneCaptions): Promise<number> {
  if (isWhole(covered)) return 0;
  const times = await trueIncidents({ gt: unusedTruth, labels: labels ?? [], task, incidentKinds });
  return times.filter((time) => !covered.some((span) => startsIn(span, time))).length;
}

function readMaterial(scene: SceneFolder, { judge, hypVer, notes }: Scoring, finder: IncidentFinder): SceneMaterial {
  return {
    name: scene.name,
    repeat: scene.repeat,
    judge,
    captions: readSceneCaptions(scene, hypVer),
    judgements: new SceneJudgements(scene, judge),
    notes: notes.filter((note) => note.scene === scene.name),
    finder,
  };
}

async function scoreCaptions(scene: SceneFolder, scoring: Scoring): Promise<Captioned> {
  const { judge } = scoring;
  const reread = readMaterial.bind(null, scene, scoring, await loadFinder());
  freeLongScenes();
  const material = reread();
  keepHeapSmallOnceLarge();
  const { captions } = material;
  const read = (arm: ArmName): ReturnType<typeof readEvidence> =>
    readEvidence(scene, arm, captions[arm], captions.hypVersion.isLast);
  const evidence = { ref: await read("ref"), hyp: await read("hyp") };
  scoring.keep?.(material, evidence, reread);
  const { result, firstLosses } = scoreRepeat(material, evidence);
  result.costs = readCosts(scene, captions);
  const judged = judgedOnly(result.chunks);
  if (result.fromReferenceFiles && result.notes.length === 0) {
    for (const message of differencesFromStored(scene, judge, judged)) result.problems.push({ message });
  }
  for (const arm of ARMS) {
    const { counts, ordered, byChunk } = evidence[arm].frames;
    if (!ordered && counts.length < byChunk.size) {
      result.problems.push({
        message: `${arm.toUpperCase()}'s frame counts cover ${counts.length} of ${byChunk.size} chunks, in unknown order.`,
      });
    }
  }
  return { result, material, firstLosses };
}

function pooledIncidents(results: RepeatResult[]): TriedIncident[] {
  const tries = new Map<string, [TriedIncident, ...TriedIncident[]]>();
  for (const [key, incident] of results.flatMap(({ incidents }) => [...incidents])) {
    const earlier = tries.get(key);
    tries.set(key, earlier ? [...earlier, incident] : [incident]);
  }
  return [...tries.values()].map(poolTries);
}

export function asksForAnswers({ results }: SceneResult): boolean {
  return results.some(({ task }) => task === "answers");
}

/** A scene that cannot be read does not stop the others; it is reported, and rules out a pass. */
export async function scoreScene(name: string, scoring: Scoring): Promise<SceneResult> {
  const found: Omit<SceneResult, keyof SceneChunks | "incidents" | "alarms" | "examples"> = {
    name,
    covered: [],
    uncaptured: 0,
    end: 0,
    results: [],
    failures: [],
    fromTables: false,
    storedSummary: null,
  };
  const wanted = scoring.wanted.get(name);
  let tries: SceneTries | undefined;
  const captioned: Captioned[] = [];
  for (const repeat of scoring.repeats) {
    const scene = scoring.run.scene(name, repeat);
    try {
      if (hasOnlyTables(scene)) {
        const { result, summary } = await scoreFromTables(scene, scoring.judge);
        found.results.push(result);
        found.fromTables = true;
        found.storedSummary ??= summary;
        continue;
      }
      const scored = await scoreCaptions(scene, scoring);
      const { result, material } = scored;
      found.results.push(result);
      captioned.push(scored);
      const { covered, pairing, unusedTruth } = material.captions;
      if (repeat === 1) [found.covered, found.uncaptured] = [covered, await uncapturedIncidents(material.captions)];
      if (repeat === 1 && found.uncaptured > 0) {
        result.obstacles.incidents.push(
          `${name} has ${counted(found.uncaptured, "incident")} in footage that was not captured. Go on with ${nameOption("resume")}.`,
        );
      }
      found.end = Math.max(
        found.end,
        ...[pairing.chunks, unusedTruth].map((chunks) => chunks.at(-1)?.window?.end ?? 0),
      );
      // Tries are of the first HYP version.
      if (repeat === 1 && wanted)
        tries = new SceneTries(material, material.captions.hypVersion.isFirst ? readTries(scene) : []);
      if (wanted && !isEmpty(lackedBy(scene, wanted))) {
        found.failures.push({
          repeat,
          error: new UserError("Its last round is not finished.", `Go on with ${nameOption("resume")}.`),
          pending: true,
        });
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      found.failures.push({ repeat, error, pending: missingSources(scene).length > 0 && !hasOnlyTables(scene) });
    }
  }
  const chunks = sceneChunks(found.results.map((result) => result.chunks));
  const withMore = new Set(
    chunks.observed.flatMap(({ id, ref, hyp }) => (hyp.falseAlarms > ref.falseAlarms ? id : [])),
  );
  const alarms = found.results.flatMap(({ falseAlarms }) =>
    falseAlarms.filter(({ arm, chunk }) => arm === "hyp" && withMore.has(chunk)),
  );
  const incidents = pooledIncidents(found.results).map((incident) => tries?.ofIncident(incident) ?? incident);
  return {
    ...found,
    ...chunks,
    incidents,
    examples: detach(examplesOf(captioned, incidents)),
    alarms: alarms.flatMap((alarm) => tries?.ofAlarm(alarm) ?? []),
  };
}
