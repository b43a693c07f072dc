// A run may have hundreds of scenes, of which a reader wants the worst few and a summary.
import { counted } from "../score/wording.ts";
import { sceneChange } from "./answer-tables.ts";
import type { Report, Scene } from "./types.ts";

export const FEW_SCENES = 8;

type Ranked = Pick<Scene, "answers" | "delta" | "worse">;

export function worstFirst<Item extends Ranked>(scenes: Item[]): Item[] {
  return scenes.toSorted((a, b) => Number(b.worse) - Number(a.worse) || sceneChange(a) - sceneChange(b));
}

/** `Of all 200 scenes, 12 did worse (3 beyond chance), 180 about the same and 8 better.` */
export function summariseScenes({ scenes, thresholds }: { scenes: Ranked[] } & Pick<Report, "thresholds">): string {
  const sides = scenes.map((scene) => {
    const change = sceneChange(scene);
    return scene.worse ? -1 : Math.abs(change) < thresholds.margin ? 0 : Math.sign(change);
  });
  const count = (side: number): number => sides.filter((other) => other === side).length;
  const sure = scenes.filter(({ worse }) => worse).length;
  const beyond = count(-1) > 0 && !scenes[0]?.answers ? ` (${sure || "none"} beyond chance alone)` : "";
  return `Of all ${counted(scenes.length, "scene")}, ${count(-1)} did worse${beyond}, ${count(0)} about the same and ${count(1)} better.`;
}

/** Up to `most` scenes in their own order. Of more, the worst few and a note on all. */
export function scenesToShow(report: Report, most: number): { scenes: Scene[]; note: string } {
  if (report.scenes.length <= most) return { scenes: report.scenes, note: "" };
  const note = `The tables show the ${FEW_SCENES} worst scenes. ${summariseScenes(report)}`;
  return { scenes: worstFirst(report.scenes).slice(0, FEW_SCENES), note };
}
