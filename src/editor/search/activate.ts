import * as vscode from "vscode";
import * as z from "zod";
import type { PanelSource, SearchCalls, Searched, SearchTarget, Selection } from "../../../webview/search/messages.ts";
import { EXPORT_FORMATS, type PlacedMoment } from "../../search/export/types.ts";
import type { Editor } from "../editor.ts";
import type { Handlers } from "../handlers.ts";
import { type Panel, Panels } from "../panel.ts";
import { askJudge, hasJudge } from "./ask-judge.ts";
import { chooseSource, chooseVideo, runSource, videoSource } from "./choose-source.ts";
import { place, saveExport } from "./save-export.ts";

const HITS_SHOWN = 25;

const text = z.string();
const arm = z.enum(["hyp", "ref", "gt"]);
const selection = z.object({ arm: arm.optional(), videos: z.array(z.tuple([text, text])).optional() });
const question = selection.extend({ query: text });
const source = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("run"), folder: text, arm }),
  z.object({ kind: z.literal("captions"), file: text, video: text.optional() }),
  z.object({ kind: z.literal("scenes"), file: text }),
]);
const moment = z.object({
  id: text,
  scene: text,
  video: text.nullable(),
  text,
  startMs: z.number(),
  endMs: z.number(),
  keyMs: z.number().optional(),
  exact: z.boolean().optional(),
});

function handlers(editor: Editor, panel: Panel<SearchTarget>): Handlers<SearchCalls> {
  const searched = ({ arm, videos }: Selection): Searched => {
    const { source } = panel.target;
    return { source: source.kind === "run" && arm ? { ...source, arm } : source, videos };
  };
  return {
    openSource: {
      input: selection,
      handle: async (input) => ({ ...(await editor.engine.call("openSource", searched(input))), hasJudge: hasJudge() }),
    },
    changeSource: { input: z.object({}), handle: () => vscode.commands.executeCommand("captionReview.findMoment") },
    findMoments: {
      input: question,
      handle: (input) => editor.engine.call("findMoments", { ...searched(input), query: input.query, top: HITS_SHOWN }),
    },
    findWithJudge: {
      input: question,
      handle: (input) => askJudge(editor, { ...searched(input), query: input.query, top: HITS_SHOWN }),
    },
    placeMoment: { input: moment, handle: async (input) => (await place(editor, [input]))[0] as PlacedMoment },
    auditScene: {
      input: selection.extend({ scene: text, video: text }),
      handle: ({ scene, video, ...input }) =>
        vscode.workspace.isTrusted ? editor.engine.call("auditScene", { ...searched(input), scene, video }) : null,
    },
    locateVideo: {
      input: z.object({ scene: text }),
      handle: async ({ scene }) => (await chooseVideo(`Video of ${scene}`)) ?? null,
    },
    exportMoments: {
      input: z.object({ moments: z.array(moment), format: z.enum(EXPORT_FORMATS), title: text }),
      handle: (input) => saveExport(editor, input),
    },
  };
}

export function activateSearch(editor: Editor): void {
  const panels = new Panels<SearchTarget, SearchCalls>(editor, {
    view: "search",
    target: z.object({ view: z.literal("search"), source }),
    title: () => "Find Moment",
    key: () => "the one search panel",
    handlers: (panel) => handlers(editor, panel),
  });
  const show = (source: PanelSource | undefined): void => {
    if (source) panels.show({ view: "search", source });
  };
  editor.command("findMoment", async (run?: { folder?: string }) =>
    show(await (run?.folder ? runSource(editor, run.folder) : chooseSource(editor))),
  );
  editor.command("indexVideo", async () => show(await videoSource(editor)));
}
