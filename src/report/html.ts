import { createHash } from "node:crypto";
import { detach } from "../platform/detach.ts";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { installedPath } from "../platform/locations.ts";
import { counted } from "../score/wording.ts";
import { chunkChange } from "./answer-tables.ts";
import type { EmbeddedGroup } from "./detail-types.ts";
import type { OpenedRun } from "./open-run.ts";

/** Keeps the file at a size that a browser opens and a PR takes as an attachment. */
const MOST_CHUNKS_IN_HTML = 2000;

/**
 * Every chunk that the report names, in the repeat that it names, and then the worst in all repeats while there is
 * room. The page lists no chunk that it does not hold.
 */
function embed({ report, chunkDetail }: OpenedRun, room: number): EmbeddedGroup {
  const keyOf = (scene: string, chunk: number): string => `${chunk}/${scene}`;
  const named = new Set<string>();
  // Whatever has a scene and a chunk can be a link.
  JSON.stringify({ ...report, scenes: null }, (_, value) => {
    if (typeof value?.scene === "string" && typeof value.chunk === "number") named.add(keyOf(value.scene, value.chunk));
    return value;
  });
  const worstFirst = report.scenes
    .flatMap(({ name, perChunk }) => {
      const rows = perChunk
        .map((row) => ({ key: keyOf(name, row.id), change: chunkChange(row) }))
        .sort((a, b) => a.change - b.change);
      // A scene's own link opens its worst chunk.
      if (rows[0]) named.add(rows[0].key);
      return rows;
    })
    .sort((a, b) => a.change - b.change);
  const kept = new Set(named);
  for (const { key } of worstFirst) if (kept.size * report.repeats < room) kept.add(key);

  const repeats = Array.from({ length: report.repeats }, (_, index) => index + 1);
  // Scene by scene, since those of a large run are read again.
  const inOrder = report.scenes.flatMap(({ name, perChunk }) => perChunk.map(({ id }) => keyOf(name, id)));
  const keys = [...new Set([...inOrder.filter((key) => kept.has(key)), ...kept])];
  const chunks = repeats.flatMap((repeat) =>
    keys.flatMap((key) => {
      try {
        return detach(chunkDetail(key.slice(key.indexOf("/") + 1), Number.parseInt(key, 10), repeat));
      } catch (error) {
        // The run itself has no captions for it.
        if (error instanceof UserError) return [];
        throw error;
      }
    }),
  );
  const scenes = report.scenes.map((scene) => ({
    ...scene,
    perChunk: scene.perChunk.filter(({ id }) => kept.has(keyOf(scene.name, id))),
  }));
  const left = worstFirst.filter(({ key }) => !kept.has(key)).length;
  const message = `This file leaves out the ${counted(left, "chunk")} that changed least for the worse. The figures count them.`;
  return {
    report: { ...report, scenes, problems: left > 0 ? [...report.problems, { message }] : report.problems },
    chunks,
  };
}

const LOCAL_PATHS = new Set(["logFile", "video", "repository"]);

/** One self-contained page with the editor's own views. It opens on the group that `opened` shows. */
export async function reportHtml(opened: OpenedRun, openGroup: (group: number) => Promise<OpenedRun>): Promise<string> {
  const { report } = opened;
  const room = MOST_CHUNKS_IN_HTML / Math.max(1, report.groups.length);
  const otherGroups: EmbeddedGroup[] = [];
  for (const { number } of report.groups)
    if (number !== report.group) otherGroups.push(embed(await openGroup(number), room));
  // The page is shared, and this machine's paths are of no use to its readers.
  const data = JSON.stringify({ ...embed(opened, room), otherGroups }, (key, value) =>
    LOCAL_PATHS.has(key) ? null : key === "folder" ? "" : value,
  );
  const script = readText(installedPath("dist", "webview.js")).replace(/<(?=\/script|!--)/gi, "\\x3C");
  const scriptHash = createHash("sha256").update(script).digest("base64");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>Caption Review: ${report.heading}</title>
<style>${readText(installedPath("dist", "webview.css"))}</style>
</head>
<body>
<script type="application/json" id="embedded-run">${data.replaceAll("<", "\\u003c")}</script>
<div id="root"></div>
<script>${script}</script>
</body>
</html>
`;
}
