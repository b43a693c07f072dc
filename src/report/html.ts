import { createHash } from "node:crypto";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { installedPath } from "../platform/locations.ts";
import { counted } from "../score/wording.ts";
import { chunkChange } from "./answer-tables.ts";
import type { ChunkDetail, EmbeddedGroup } from "./detail-types.ts";
import type { OpenedRun } from "./open-run.ts";

/** Keeps the file at a size that a browser opens at once: about 15 KB a chunk. */
const MOST_CHUNKS_IN_HTML = 2000;

const LOCAL_PATHS = new Set(["logFile", "video", "repository"]);

type Part = string | Buffer;

/** As bytes, which take half the room of a string and keep no caption file alive. */
function inScript(data: EmbeddedGroup["report"] | ChunkDetail): Buffer {
  // The page is shared, and this machine's paths are of no use to its readers.
  const json = JSON.stringify(data, (key, value) => (LOCAL_PATHS.has(key) ? null : key === "folder" ? "" : value));
  return Buffer.from(json.replaceAll("<", "\\u003c"));
}

function listOf(items: Part[][]): Part[] {
  return ["[", ...items.flatMap((item, at) => (at > 0 ? [",", ...item] : item)), "]"];
}

/**
 * The fields of an `EmbeddedGroup`. Every chunk that the report names, in the repeat that it names, and then the worst in all repeats while there is
 * room. The page lists no chunk that it does not hold.
 */
function embed({ report, chunkDetail }: OpenedRun, room: number): Part[] {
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
        return inScript(chunkDetail(key.slice(key.indexOf("/") + 1), Number.parseInt(key, 10), repeat));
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
  const problems = left > 0 ? [...report.problems, { message }] : report.problems;
  return [
    '"report":',
    inScript({ ...report, scenes, problems }),
    ',"chunks":',
    ...listOf(chunks.map((chunk) => [chunk])),
  ];
}

/** One self-contained page with the editor's own views. It opens on the group that `opened` shows. */
export async function reportHtml(opened: OpenedRun, openGroup: (group: number) => Promise<OpenedRun>): Promise<Buffer> {
  const { report } = opened;
  const room = MOST_CHUNKS_IN_HTML / Math.max(1, report.groups.length);
  const otherGroups: Part[][] = [];
  for (const { number } of report.groups)
    if (number !== report.group) otherGroups.push(["{", ...embed(await openGroup(number), room), "}"]);
  const data = ["{", ...embed(opened, room), ',"otherGroups":', ...listOf(otherGroups), "}"];
  const script = readText(installedPath("dist", "webview.js")).replace(/<(?=\/script|!--)/gi, "\\x3C");
  const scriptHash = createHash("sha256").update(script).digest("base64");
  const before = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>Caption Review: ${report.heading}</title>
<style>${readText(installedPath("dist", "webview.css"))}</style>
</head>
<body>
<script type="application/json" id="embedded-run">`;
  const after = `</script>
<div id="root"></div>
<script>${script}</script>
</body>
</html>
`;
  return Buffer.concat([before, ...data, after].map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
}
