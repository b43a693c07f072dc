import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as z from "zod";
import { type CommonCalls, FOOTAGE_FORMS } from "../../webview/protocol.ts";
import type { Engine } from "./engine.ts";
import type { Handlers } from "./handlers.ts";

export async function copyText(text: string, confirmation = "Copied"): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`$(check) ${confirmation}`, 4000);
}

export function commonHandlers(engine: Engine, urlOf: (path: string) => string): Handlers<CommonCalls> {
  const served = <File extends { url: string }>(file: File): File => ({ ...file, url: urlOf(file.url) });
  const panel = randomUUID();
  const span = z.object({ start: z.number(), end: z.number() });
  return {
    footage: {
      input: z.object({ video: z.string(), span, from: z.enum(FOOTAGE_FORMS) }),
      async handle(input) {
        const footage = await engine.call("footage", { ...input, panel, trusted: vscode.workspace.isTrusted });
        if (footage.form === "none") return footage;
        return footage.form === "stills" ? { ...footage, stills: footage.stills.map(served) } : served(footage);
      },
    },
    stills: {
      input: z.object({ video: z.string(), times: z.array(z.number()).max(1024), supersedes: z.boolean().optional() }),
      handle: async (input) =>
        vscode.workspace.isTrusted ? (await engine.call("thumbnails", { ...input, panel })).map(served) : [],
    },
    copyText: { input: z.object({ text: z.string() }), handle: ({ text }) => copyText(text) },
  };
}
