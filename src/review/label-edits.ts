// A reviewer's marks, in the run and in the labels file.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { inWords } from "../captions/labels.ts";
import { overlap } from "../captions/times.ts";
import type { CriticalEvent, Span } from "../captions/types.ts";
import { formatOf } from "../labels/formats.ts";
import type { Label } from "../labels/types.ts";
import { editLabelTable, hasAllColumns, labelsAsCsv, type NewLabel } from "../labels/write.ts";
import { UserError } from "../platform/errors.ts";
import { readText, writeText } from "../platform/files.ts";
import { type OpenedRun, type OpenOptions, scoreRun, shownGroup } from "../report/open-run.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { type StoredLabels, storedLabels } from "../results/records.ts";
import { groupsOf, withBriefLock } from "../results/run-folder.ts";
import { writeTables } from "./table.ts";

/** `index` is the incident's place among those that the chunk's detail shows. */
export type LabelEdit = { mark: Label } | { dismiss: { scene: string; id: number; index: number } };

interface Rows {
  add: NewLabel[];
  removes(label: Label): boolean;
}

function isSame(a: Label, b: Label): boolean {
  return a.scene === b.scene && a.start === b.start && a.end === b.end && a.label === b.label;
}

function asLabel(scene: string, { type, time }: CriticalEvent, window: Span): NewLabel {
  const span = time && overlap(time, window) ? time : window;
  const [start, end] = [Math.max(span.start, window.start), Math.min(span.end, window.end)];
  return { scene, start, end, label: inWords(type), origin: "model" };
}

/** A scene's labels are all its incidents, so its first edit brings GT's along. */
function incidentsOfGt(
  { report, chunkReview }: OpenedRun,
  scene: string,
  except?: { id: number; index: number },
): NewLabel[] {
  const labels: NewLabel[] = [];
  for (const { id, window } of report.scenes.find(({ name }) => name === scene)?.perChunk ?? []) {
    if (!window) throw new UserError(`The captions of ${scene} have no times.`, "Labels need them.");
    for (const [index, incident] of chunkReview(scene, id).gt.criticalEvents.entries())
      if (id !== except?.id || index !== except.index) labels.push(asLabel(scene, incident, window));
  }
  return labels;
}

function rowsFor(edit: LabelEdit, opened: OpenedRun, scene: string, own: Label[]): Rows {
  const dismissed = "dismiss" in edit ? edit.dismiss : undefined;
  const gone = dismissed && opened.chunkReview(scene, dismissed.id).labels?.[dismissed.index];
  const add = [
    ...(own.length === 0 ? incidentsOfGt(opened, scene, dismissed) : []),
    ...("mark" in edit ? [edit.mark] : []),
  ];
  const removes = (label: Label): boolean => Boolean(gone && isSame(label, gone));
  // Without a row, the scene would fall back to GT's incidents.
  const isEmptied = add.length === 0 && own.every(removes);
  return { add: isEmptied ? [{ scene, start: 0, end: 0, label: "" }] : add, removes };
}

function checkMark({ scene, start, end, label }: Label, { report }: OpenedRun): void {
  const length = report.scenes[0]?.perChunk.at(-1)?.window?.end ?? 0;
  if (label.trim() === "") throw new UserError("The label is empty.", "Say what happens.");
  if (start < 0 || end < start || start >= length || end > length)
    throw new UserError(`${start} to ${end} s is not within the ${length} s of ${scene}.`, "Give other times.");
}

function unusedPath(folder: string, count = 1): string {
  const path = join(folder, count === 1 ? "labels.csv" : `labels-${count}.csv`);
  return existsSync(path) ? unusedPath(folder, count + 1) : path;
}

/** Edits the one table that the labels came from. Labels from any other files go, with the edit, into a new table. */
function writeFile(run: RunFolder, before: StoredLabels | null, after: NewLabel[], rows: Rows, isOwn: boolean): string {
  const [path, ...others] = before?.files ?? [];
  const mayEdit = path !== undefined && others.length === 0 && (isOwn || path === join(run.path, basename(path)));
  const text = mayEdit && existsSync(path) ? readText(path) : null;
  const manifest = readManifest(run);
  if (!path || text === null || formatOf(text) !== "table" || !hasAllColumns(text, path)) {
    const repository = isOwn && manifest?.change?.repository;
    const fresh = unusedPath(repository && existsSync(repository) ? repository : run.path);
    writeText(fresh, labelsAsCsv(after));
    return fresh;
  }
  const names = new Set([...run.sceneNames(), ...after.map(({ scene }) => scene)]);
  const scenes = [...names].map((name) => ({
    name,
    video: manifest?.scenes.find((scene) => scene.name === name)?.video,
  }));
  const edited = editLabelTable(text, path, scenes, rows);
  if (!before?.edited) writeText(join(run.path, "replaced", String(Date.now()), basename(path)), text);
  writeText(path, edited);
  return path;
}

/**
 * Marks or dismisses an incident, scores the run again, and gives the path of the labels file. A run that is not the
 * user's own may name any path, so nothing outside its folder is written for it.
 */
export function editLabels(
  run: RunFolder,
  edit: LabelEdit,
  options: OpenOptions & { isOwn: boolean },
): Promise<string> {
  return withBriefLock(run, async () => {
    const { scene } = "mark" in edit ? edit.mark : edit.dismiss;
    const group = await shownGroup(run, options);
    const opened = await scoreRun(run, { ...options, group, scenes: [scene] });
    if ("mark" in edit) checkMark(edit.mark, opened);
    const before = storedLabels.read(run.group(group));
    const rows = rowsFor(edit, opened, scene, before?.labels.filter((label) => label.scene === scene) ?? []);
    // The file is not read back: in the working tree, the change under review may have edited it.
    const after = [...(before?.labels.filter((label) => !rows.removes(label)) ?? []), ...rows.add];
    const file = writeFile(run, before, after, rows, options.isOwn);
    for (const [index, folder] of groupsOf(run).entries())
      if (before || index + 1 === group) storedLabels.write(folder, { files: [file], labels: after, edited: true });
    await writeTables(run, options);
    return file;
  });
}
