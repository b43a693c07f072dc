import { basename } from "node:path";
import * as vscode from "vscode";
import { describeError } from "../../platform/errors.ts";
import type { IndexedVideo } from "../../review/index-video.ts";
import type { Editor } from "../editor.ts";
import { withoutLinks } from "../plain-text.ts";
import { flags, resultsRootArgs, serverArgs, setting } from "../settings.ts";

const CONSENT_FLAG = "--allow-unsafe";

/** Returns at once for a video that has been indexed, and resumes one that was stopped. Null when cancelled. */
export async function indexVideo(editor: Editor, video: string): Promise<IndexedVideo | null> {
  // One server is enough, and it runs the working tree's settings, as HYP does.
  const server = [
    ...serverArgs().filter((arg) => !/^--(ref|hyp)-url=/.test(arg)),
    ...flags({ url: setting("servers.hyp") }),
  ];
  const title = `Captioning ${basename(video)}`;
  const run = (...more: string[]): Promise<IndexedVideo | null> =>
    editor.jobs.run({
      title: withoutLinks(title),
      args: ["index", ...server, ...resultsRootArgs(), ...more],
      operands: [video],
    });
  try {
    return await run();
  } catch (error) {
    const message = describeError(error);
    if (!message.includes(CONSENT_FLAG)) throw error;
    // Its last sentence is advice for the terminal.
    const detail = message.slice(0, message.lastIndexOf(". ") + 1);
    const agreed = await vscode.window.showWarningMessage(`${title}: allow this?`, { modal: true, detail }, "Allow");
    return agreed ? run(CONSENT_FLAG) : null;
  }
}
