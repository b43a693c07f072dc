import { createHash } from "node:crypto";
import { readText } from "../platform/files.ts";
import { installedPath } from "../platform/locations.ts";
import { chunkChange } from "./answer-tables.ts";
import type { ChunkDetail } from "./detail-types.ts";
import type { OpenedRun } from "./open-run.ts";

/** Keeps the file at a size that a browser opens and a PR takes as an attachment. */
const MOST_CHUNKS_IN_HTML = 2000;

/** Those with a finding, then the worst. */
function chunksToEmbed({ report, chunkDetail, hasCaptions }: OpenedRun): ChunkDetail[] {
  const findings = [...report.oneArmCriticalEvents, ...report.falseAlarms, ...report.blockingChunks];
  const flagged = new Set(findings.map(({ scene, chunk }) => `${chunk}/${scene}`));
  return report.scenes
    .filter(({ name }) => hasCaptions(name))
    .flatMap(({ name, perChunk }) => perChunk.map((row) => ({ name, id: row.id, delta: chunkChange(row) })))
    .map((chunk) => ({ ...chunk, rank: chunk.delta - 2 * Number(flagged.has(`${chunk.id}/${chunk.name}`)) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_CHUNKS_IN_HTML)
    .map(({ name, id }) => chunkDetail(name, id));
}

const LOCAL_PATHS = new Set(["logFile", "video", "repository"]);

/** One self-contained page with the editor's own views. */
export function reportHtml(opened: OpenedRun): string {
  const { report } = opened;
  const chunks = chunksToEmbed(opened);
  // The page is shared, and this machine's paths are of no use to its readers.
  const data = JSON.stringify({ report, chunks }, (key, value) =>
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
