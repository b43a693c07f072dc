import { basename, parse } from "node:path";
import { clockSeconds } from "../captions/times.ts";
import { UserError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { formatOf, writtenLabels } from "./formats.ts";
import type { Label, LabelledScene, WrittenLabel } from "./types.ts";

const NO_INCIDENT = /^(?:none|no|false|0|normal|negative|nothing|no (?:incidents?|events?|alerts?))\.?$/i;
/** People round the end of a video up. */
const END_SLACK_SECONDS = 1;
const NAMED_SCENES = 8;

const CLOCK = /^(\d+(?::[0-5]?\d){0,2}(?:\.\d+)?|\.\d+) ?(?:s|secs?|seconds?)?$/;
const IN_UNITS = /^(?:(\d+) ?h ?)?(\d+) ?m(?:in)? ?(?:(\d+(?:\.\d+)?) ?s)?$/;
/** A spreadsheet shows a time under an hour as a time of day, just after midnight. */
const AFTER_MIDNIGHT = /^12((?::\d\d){2}(?:\.\d+)?)\s?am$/;

function readSeconds(written: string, { place }: WrittenLabel): number {
  if (/^[1-9]\d{0,2},\d{3}$/.test(written)) {
    const readings = `${written.replace(",", ".")} or ${written.replace(",", "")}`;
    throw new UserError(
      `${place} has the time "${written}", which could be ${readings} seconds.`,
      "Write one of those.",
    );
  }
  const grouped =
    /^\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?:[.,]\d+)?$|^\d{1,3}(?:,\d{3})+\.\d+$|^\d{1,3}(?:\.\d{3})+,\d+$/;
  const plain = (grouped.test(written) ? written.replace(/\D(?=\d{3}\D)|[^\d.,]/g, "") : written)
    .normalize("NFKC")
    .toLowerCase()
    .replace(",", ".")
    .replace(AFTER_MIDNIGHT, "0$1");
  if (/^\d(?:\.\d+)?e[+-]\d\d?$/.test(plain)) return Number(plain);
  const [, clock] = CLOCK.exec(plain) ?? [];
  if (clock) return Math.round(clockSeconds(clock) * 1000) / 1000;
  const [inUnits, hours = 0, minutes, seconds = 0] = IN_UNITS.exec(plain) ?? [];
  if (inUnits) return clockSeconds(`${hours}:${minutes}:${seconds}`);
  const cause = written === "" ? `${place} has no start.` : `${place} has "${written}" where a time belongs.`;
  throw new UserError(cause, "Give seconds into the video, such as 75.5, or clock time, such as 1:15.5 or 0:01:15.5.");
}

/** A scene goes by its name or by its video's, in any letter case. ActivityNet puts `v_` before an id. */
function sceneFinder(scenes: LabelledScene[]): (written: string) => LabelledScene | undefined {
  const loose = (name: string): string => basename(name.replaceAll("\\", "/")).normalize("NFKC").toLowerCase();
  const aliases = new Map<string, LabelledScene | undefined>();
  for (const scene of scenes) {
    const names = [scene.name, ...(scene.video ? [scene.video, parse(scene.video).name] : [])].map(loose);
    for (const name of new Set(names)) aliases.set(name, aliases.has(name) ? undefined : scene);
  }
  const exact = new Map(scenes.map((scene) => [scene.name, scene]));
  return (written) => {
    const name = loose(written);
    const spellings = [name, name.replace(/\.\w{2,4}$/, ""), name.replace(/^v_/, ""), `v_${name}`];
    return exact.get(written) ?? spellings.map((spelling) => aliases.get(spelling)).find(Boolean);
  };
}

function sceneList(scenes: LabelledScene[]): string {
  const names = scenes.slice(0, NAMED_SCENES).map(({ name }) => name);
  return `${names.join(", ")}${scenes.length > NAMED_SCENES ? " and so on" : ""}`;
}

/** Turns a file's rows into labels of these scenes. A row with no scene column is of the scene that the file is named after. */
export function labelChecker(source: string, scenes: LabelledScene[]): (row: WrittenLabel) => Label {
  const find = sceneFinder(scenes);
  const ofFile = find(parse(source).name) ?? (scenes.length === 1 ? scenes[0] : undefined);
  return (row) => {
    const scene = row.scene === null ? ofFile : find(row.scene.trim());
    if (!scene) {
      const cause = row.scene ? `names "${row.scene}", which is no scene of this review` : "names no scene";
      const how =
        row.scene === null
          ? "Name the file after its scene, or use a table with a scene column"
          : "Use one of the scenes";
      throw new UserError(`${row.place} ${cause}.`, `${how}: ${sceneList(scenes)}.`);
    }
    const label = row.label.trim().replace(/\s+/g, " ");
    if (NO_INCIDENT.test(label)) return { scene: scene.name, start: 0, end: 0, label: "" };
    const start = readSeconds(row.start.trim(), row);
    const end = row.end.trim() === "" ? start : readSeconds(row.end.trim(), row);
    if (end < start) throw new UserError(`${row.place} ends before it starts.`, "Correct its times.");
    const length = scene.seconds ?? Infinity;
    if (start >= length || end > length + END_SLACK_SECONDS) {
      throw new UserError(
        `${row.place} runs from ${start} to ${end} s, past the end of ${scene.name} at ${Number(length.toFixed(1))} s.`,
        "Correct its times. A spreadsheet takes 1:15 for an hour and a quarter, so write 0:01:15 there.",
      );
    }
    return { scene: scene.name, start, end, label: label || "incident" };
  };
}

/** People's labels, from CSV, SRT, WebVTT or ActivityNet's JSON. `source` is the file's path. */
export function parseLabels(text: string, source: string, scenes: LabelledScene[]): Label[] {
  const rows = writtenLabels(text, source);
  if (rows.length > LIMITS.labels)
    throw new UserError(`${source} has more than ${LIMITS.labels} labels.`, "Keep those of the scenes under review.");
  if (rows.length === 0 && formatOf(text) === "cues")
    rows.push({ place: source, scene: null, start: "", end: "", label: "none" });
  if (rows.length === 0) throw new UserError(`${source} holds no labels.`, "Add rows of scene, start, end and label.");
  const labels = rows.map(labelChecker(source, scenes));
  return [...new Map(labels.map((label) => [JSON.stringify(label), label])).values()];
}
