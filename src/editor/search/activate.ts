import * as vscode from "vscode";
import * as z from "zod";
import type { PanelSource, SearchArm, SearchCalls, SearchTarget } from "../../../webview/search/messages.ts";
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
const question = z.object({ query: text, arm: arm.optional() });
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
  const sourceFor = (arm?: SearchArm): PanelSource => {
    const { source } = panel.target;
    return source.kind === "run" && arm ? { ...source, arm } : source;
  };
  return {
    openSource: {
      input: z.object({ arm: arm.optional() }),
      async handle({ arm }) {
        const summary = await editor.engine.call("openSource", { source: sourceFor(arm), afresh: !arm });
        return { ...summary, hasJudge: hasJudge() };
      },
    },
    changeSource: { input: z.object({}), handle: () => vscode.commands.executeCommand("captionReview.findMoment") },
    findMoments: {
      input: question,
      handle: ({ query, arm }) => editor.engine.call("findMoments", { source: sourceFor(arm), query, top: HITS_SHOWN }),
    },
    findWithJudge: {
      input: question,
      handle: ({ query, arm }) => askJudge(editor, { source: sourceFor(arm), query, top: HITS_SHOWN }),
    },
    placeMoment: { input: moment, handle: async (input) => (await place(editor, [input]))[0] as PlacedMoment },
    auditScene: {
      input: z.object({ arm: arm.optional(), scene: text, video: text }),
      handle: ({ arm, ...scene }) =>
        vscode.workspace.isTrusted ? editor.engine.call("auditScene", { source: sourceFor(arm), ...scene }) : null,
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
