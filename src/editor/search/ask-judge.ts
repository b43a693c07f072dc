import type { PanelSource } from "../../../webview/search/messages.ts";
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
  { source, query, top }: { source: PanelSource; query: string; top: number },
): Promise<SearchResult | null> {
  const spec = { ...sourceSpec(source), query: [query], top, noSnap: true };
  const result = await editor.jobs.run({ title: "Asking the judge", command: "find", spec });
  return result && "hits" in result ? { ...result, hits: result.hits.map((hit) => ({ ...hit, ...hit.raw })) } : null;
}
