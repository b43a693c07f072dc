import type { ArmName } from "../captions/types.ts";
import { compareFrames } from "../frames/arm-frames.ts";
import type { ArmFrames, FrameComparison } from "../frames/types.ts";
import { UserError } from "../platform/errors.ts";
import { captionFile, readStoredCaptions } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { chooseScenes } from "./assess-run.ts";
import { readEvidence } from "./scene-evidence.ts";

export interface RunArm {
  run: RunFolder;
  arm: ArmName;
}

export interface Neutrality {
  result: FrameComparison["result"];
  scenes: (FrameComparison & { name: string })[];
}

async function framesOf({ run, arm }: RunArm, name: string): Promise<ArmFrames | null> {
  const scene = run.scene(name);
  const path = captionFile(scene, arm);
  return path === null ? null : (await readEvidence(scene, arm, readStoredCaptions(scene, path))).frames;
}

const WEAKEST_FIRST = ["different", "unknown", "same counts", "same frames"] as const;

/** Was it behaviour-neutral? Compares the frames of two arms, of one run or of two. Needs no GT and no judge. */
export async function compareArms(a: RunArm, b: RunArm, wanted: string[] = []): Promise<Neutrality> {
  const scenes: Neutrality["scenes"] = [];
  let compared = 0;
  for (const name of chooseScenes(a.run, a.run.sceneNames(), wanted)) {
    const [left, right] = [await framesOf(a, name), await framesOf(b, name)];
    scenes.push({ name, ...(left && right ? compareFrames(left, right) : { result: "unknown", differingChunks: [] }) });
    compared += Number(Boolean(left && right));
  }
  if (compared === 0) throw new UserError("No scene has captions on both sides.", "Choose runs of the same scenes.");
  return {
    result: WEAKEST_FIRST.find((result) => scenes.some((scene) => scene.result === result)) ?? "unknown",
    scenes,
  };
}
