import type { PanelSource, Searched } from "../../../webview/search/messages.ts";
import type { SearchResult } from "../../search/types.ts";
import type { Spec } from "../../spec/options.ts";
import type { Editor } from "../editor.ts";
import { runSpec } from "../jobs.ts";
import { judgeInSettings } from "../settings.ts";

/** An installed `claude` does not count: nothing is sent to a model that the user did not choose. */
export function hasJudge(): boolean {
  return (judgeInSettings().judge ?? "offline") !== "offline";
}

function sourceSpec(source: PanelSource, chosenVideo?: string): Spec {
  switch (source.kind) {
    case "run":
      return { ...runSpec(source.folder), searchedArm: source.arm };
    case "captions":
      return { captions: source.file, video: chosenVideo ?? source.video };
    case "scenes":
      return { scenesFile: source.file };
  }
}

/** Runs as a job, since only a job is given keys and can be cancelled. */
export async function askJudge(
  editor: Editor,
  { source, videos, query, top }: Searched & { query: string; top: number },
): Promise<SearchResult | null> {
  const spec = { ...sourceSpec(source, videos?.[0]?.[1]), query: [query], top, noSnap: true };
  const result = await editor.jobs.run({ title: "Asking the judge", command: "find", spec });
  if (!result || !("hits" in result)) return null;
  const chosen = new Map(videos);
  const hits = result.hits.map((hit) => ({ ...hit, ...hit.raw, video: chosen.get(hit.scene) ?? hit.video }));
  return { ...result, hits };
}
