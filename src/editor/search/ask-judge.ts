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

function sourceSpec(source: PanelSource): Spec {
  switch (source.kind) {
    case "run":
      return { ...runSpec(source.folder), searchedArm: source.arm };
    case "captions":
      return { captions: source.file, video: source.video };
    case "scenes":
      return { scenesFile: source.file };
  }
}

/** Runs as a job, since only a job is given keys and can be cancelled. */
export async function askJudge(
  editor: Editor,
  { source, videos = [], query, top }: Searched & { query: string; top: number },
): Promise<SearchResult | null> {
  const chosen = { chosenScenes: videos.map(([scene]) => scene), chosenVideos: videos.map(([, video]) => video) };
  const spec = { ...sourceSpec(source), ...chosen, query: [query], top, noSnap: true };
  const result = await editor.jobs.run({ title: "Asking the judge", command: "find", spec });
  if (!result || !("hits" in result)) return null;
  return { ...result, hits: result.hits.map((hit) => ({ ...hit, ...hit.raw })) };
}
