import { basename, dirname } from "node:path";
import type { PanelSource } from "../../../webview/search/messages.ts";
import type { PlacedMoment } from "../../search/export/types.ts";
import type { Hit, SearchResult } from "../../search/types.ts";
import type { Editor } from "../editor.ts";
import { flags, judgeArgs, setting } from "../settings.ts";

/** An installed `claude` does not count: nothing is sent to a model that the user did not choose. */
export function hasJudge(): boolean {
  const kind = setting("judge.kind") ?? "auto";
  return kind === "auto" ? Boolean(setting("judge.model") ?? setting("judge.url")) : kind !== "offline";
}

function sourceArgs(source: PanelSource): string[] {
  switch (source.kind) {
    case "run":
      return flags({ "results-root": dirname(source.folder), desc: basename(source.folder), arm: source.arm });
    case "captions":
      return flags({ captions: source.file, video: source.video });
    case "scenes":
      return flags({ scenes: source.file });
  }
}

/** Goes through the CLI, which alone is given keys and can be cancelled. */
export async function askJudge(
  editor: Editor,
  { source, query, top }: { source: PanelSource; query: string; top: number },
): Promise<SearchResult | null> {
  const result = await editor.jobs.run<Omit<SearchResult, "hits"> & { hits: (Hit & Pick<PlacedMoment, "raw">)[] }>({
    title: "Asking the judge",
    args: ["find", "--no-snap", ...flags({ top }), ...sourceArgs(source), ...judgeArgs()],
    operands: [query],
  });
  return result && { ...result, hits: result.hits.map((hit) => ({ ...hit, ...hit.raw })) };
}
