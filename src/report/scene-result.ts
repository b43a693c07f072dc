import { ARMS, type ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { hasScoreTables } from "../results/importer.ts";
import { SceneJudgements } from "../results/judgements.ts";
import type { RunFolder, SceneFolder } from "../results/layout.ts";
import type { ReviewerNote } from "../results/records.ts";
import { missingSources, readSceneCaptions } from "../results/scene-captions.ts";
import { poolTries, type TriedIncident } from "../score/incidents.ts";
import { judgedOnly, type SceneChunks, sceneChunks } from "../score/totals.ts";
import type { Axes } from "../score/types.ts";
import { loadFinder } from "./chunk-incidents.ts";
import type { SceneMaterial } from "./chunk-review.ts";
import { type RepeatResult, scoreRepeat } from "./repeat-result.ts";
import { readEvidence } from "./scene-evidence.ts";
import { differencesFromStored, scoreFromTables } from "./stored-scores.ts";

export interface Scoring {
  run: RunFolder;
  judge: string;
  hypVer: string | undefined;
  repeats: number[];
  notes: ReviewerNote[];
  /** Called with each scene's captions and judgements, for a caller that shows single chunks later. */
  keep?(material: SceneMaterial, evidence: RepeatResult["evidence"]): void;
}

export interface SceneResult extends SceneChunks {
  name: string;
  results: RepeatResult[];
  /** In time order, each with its tries from all repeats. */
  incidents: TriedIncident[];
  /** Why a repeat gave nothing. `pending`: it has not been captured yet. */
  failures: { repeat: number; error: UserError; pending: boolean }[];
  fromTables: boolean;
  /** For a scene of which only `summary.csv` is left. */
  storedSummary: Record<ArmName, Axes> | null;
}

export function hasOnlyTables(scene: SceneFolder): boolean {
  return missingSources(scene).length === 3 && hasScoreTables(scene);
}

async function scoreCaptions(scene: SceneFolder, scoring: Scoring): Promise<RepeatResult> {
  const { judge, hypVer } = scoring;
  const captions = readSceneCaptions(scene, hypVer);
  const notes = scoring.notes.filter((note) => note.scene === scene.name);
  const material = {
    name: scene.name,
    repeat: scene.repeat,
    judge,
    captions,
    judgements: new SceneJudgements(scene, judge),
    notes,
    finder: await loadFinder(),
  };
  const read = (arm: ArmName): ReturnType<typeof readEvidence> =>
    readEvidence(scene, arm, captions[arm], captions.hypVersion.isLast);
  const evidence = { ref: await read("ref"), hyp: await read("hyp") };
  scoring.keep?.(material, evidence);
  const result = scoreRepeat(material, evidence);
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
  return result;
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
  const found: Omit<SceneResult, keyof SceneChunks | "incidents"> = {
    name,
    results: [],
    failures: [],
    fromTables: false,
    storedSummary: null,
  };
  for (const repeat of scoring.repeats) {
    const scene = scoring.run.scene(name, repeat);
    try {
      if (hasOnlyTables(scene)) {
        const { result, summary } = await scoreFromTables(scene, scoring.judge);
        found.results.push(result);
        found.fromTables = true;
        found.storedSummary ??= summary;
      } else found.results.push(await scoreCaptions(scene, scoring));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      found.failures.push({ repeat, error, pending: missingSources(scene).length > 0 && !hasOnlyTables(scene) });
    }
  }
  return {
    ...found,
    incidents: pooledIncidents(found.results),
    ...sceneChunks(found.results.map(({ chunks }) => chunks)),
  };
}
