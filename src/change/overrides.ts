import { ARMS, type ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";
import { typedValue } from "./client-config.ts";
import type { Difference } from "./differences.ts";
import { FRAMES_FIELD, FRAMES_VARIABLE } from "./names.ts";
import type { ArmSettings, Source } from "./types.ts";

const PRESET_FRAMES = 20;

export interface OverrideOptions {
  /** `KEY=VALUE`, for HYP. A lower-case key is a request field. */
  set?: string[];
  preset?: "frame-selection";
  /** Pins both arms' model. */
  modelPath?: string;
  /** HYP's frame count for a static chunk. */
  sfc?: string | number;
}

/** A value that is laid over a profile's, under the server's name. Null unsets it; an arm left out keeps its own. */
export interface Override extends Partial<Record<ArmName, unknown>> {
  name: string;
  kind: "env" | "request";
  by: string;
  source?: Source | null;
  /** The names of the clients that get it, where not all do. */
  clients?: string[];
}

function parseSet(argument: string): Override {
  const [, name, value = ""] = /^\s*([A-Za-z_]\w*)\s*=(.*)$/s.exec(argument) ?? [];
  if (!name)
    throw new UserError(
      `${nameOption("set")} takes KEY=VALUE.`,
      `For example: ${nameOption("set", "VLM_INPUT_WIDTH=448")} or ${nameOption("set", "max_tokens=2048")}.`,
    );
  const kind = name === name.toLowerCase() ? "request" : "env";
  return {
    name,
    kind,
    hyp: value === "" ? null : kind === "env" ? value : typedValue(name, value),
    by: nameOption("set"),
  };
}

export function parseSets(written: string[] = []): Override[] {
  const sets = written.map(parseSet);
  const repeated = sets.find(({ name }, index) => sets.findIndex((other) => other.name === name) < index);
  if (repeated) throw new UserError(`${nameOption("set")} gives ${repeated.name} twice.`, "Give each key one value.");
  return sets;
}

/** Whether it can make the arms differ. */
export function isOneSided({ ref, hyp }: Override): boolean {
  return JSON.stringify(ref) !== JSON.stringify(hyp);
}

/** In rising priority. `--set` comes after these. */
export function presetOverrides({ preset, modelPath, sfc }: OverrideOptions): Override[] {
  const both = (by: string, kind: Override["kind"], name: string, value: string | null): Override => ({
    name,
    kind,
    ref: value,
    hyp: value,
    by,
  });
  const by = `the ${preset} preset`;
  const selection: Override[] = [
    both(by, "env", FRAMES_VARIABLE, String(PRESET_FRAMES)),
    both(by, "env", "VLM_USE_FPS_FOR_CHUNKING", null),
    both(by, "request", FRAMES_FIELD, null),
    both(by, "request", "use_fps_for_chunking", null),
    { name: "CHOOSE_FSELECT", kind: "env", ref: "false", hyp: "true", by },
    { name: "FSELECT_FULL_STREAM", kind: "env", hyp: "false", by },
  ];
  if (sfc !== undefined && !/^\d*$/.test(String(sfc)))
    throw new UserError(`SFC is "${sfc}".`, "Give a whole number of frames.");
  const staticCount: Override = {
    name: "NVDS_FSELECT_STATIC_FRAME_COUNT",
    kind: "env",
    hyp: String(sfc ?? ""),
    by: "SFC",
  };
  return [
    ...(preset ? selection : []),
    ...(modelPath
      ? ["MODEL_PATH", "RTVI_MODEL_PATH_ALLOWLIST"].map((name) => both("MODEL_PATH", "env", name, modelPath))
      : []),
    ...(staticCount.hyp ? [staticCount] : []),
  ];
}

function textOf(value: unknown): string | null {
  if (value === undefined) return null;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Applies an override to the arms, and returns the differences with it. One that it displaces is no longer applied. */
export function applyOverride(
  arms: Record<ArmName, ArmSettings>,
  differences: Difference[],
  override: Override,
): Difference[] {
  const { name, kind, by, source = null } = override;
  for (const arm of ARMS) {
    const value = override[arm];
    if (value === null) delete arms[arm][kind][name];
    else if (value !== undefined && kind === "env") arms[arm].env[name] = String(value);
    else if (value !== undefined) arms[arm].request[name] = value;
  }
  const [ref, hyp] = [textOf(arms.ref[kind][name]), textOf(arms.hyp[kind][name])];
  const isSame = (other: Difference): boolean => other.kind === kind && other.serverName === name && !other.obstacle;
  const survives = (other: Difference): boolean => ref !== hyp && other.hyp === hyp;
  const kept = differences.flatMap((other) => {
    if (!isSame(other) || survives(other)) return [other];
    return other.source ? [{ ...other, obstacle: `${by} replaces it` }] : [];
  });
  if (ref === hyp || kept.some(isSame)) return kept;
  const effect: Difference["effect"] = [name, ref, hyp];
  return [
    ...kept,
    { name, kind, serverName: name, ref, hyp, effect, source, obstacle: null, uses: [], usedBefore: [] },
  ];
}
