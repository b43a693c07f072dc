import { basename, join } from "node:path";
import * as vscode from "vscode";
import * as z from "zod";
import type { ChunkAddress } from "../../../webview/review/messages.ts";
import type { ChangeSummary, Source } from "../../change/types.ts";
import { isInside } from "../../platform/locations.ts";
import type { Editor } from "../editor.ts";
import { requireTrust } from "../jobs.ts";

const SCHEME = "caption-review";

const text = z.string();
/** A document's address says how to make it, so that it comes back after a reload. */
const recipe = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("base"), repository: text, commit: text.regex(/^[0-9a-f]+$/), file: text }),
  z.object({
    kind: z.literal("caption"),
    folder: text,
    group: z.int().optional(),
    scene: text,
    id: z.int(),
    repeat: z.int(),
    arm: z.enum(["ref", "hyp"]),
  }),
]);

function address(name: string, made: z.infer<typeof recipe>): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: JSON.stringify(made) });
}

export function registerDocuments(editor: Editor): void {
  async function textOf(uri: vscode.Uri): Promise<string> {
    const made = recipe.parse(JSON.parse(uri.query));
    if (made.kind === "caption") return (await editor.engine.call("chunkDetail", made))[made.arm].text;
    requireTrust();
    return editor.engine.call("fileAtCommit", made);
  }
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  // The editor restores the tabs of a file system after a reload, but not those of a content provider.
  const files: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => new vscode.Disposable(() => {}),
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 }),
    readFile: async (uri) => Buffer.from(await textOf(uri)),
    readDirectory: () => [],
    ...{ createDirectory: refuse, writeFile: refuse, delete: refuse, rename: refuse },
  };
  editor.own(
    changed,
    vscode.workspace.registerFileSystemProvider(SCHEME, files, { isReadonly: true, isCaseSensitive: true }),
  );
}

function atLine(line: number): vscode.Range {
  return new vscode.Range(Math.max(0, line - 1), 0, Math.max(0, line - 1), 0);
}

/** The editor's own diff of a config file, from the base to the working tree. */
export async function showConfigDiff(
  { repository, baseCommit: commit }: ChangeSummary,
  { file, line }: Source,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  if (!repository || !commit || !isInside(repository, join(repository, file))) return;
  const base = address(file, { kind: "base", repository, commit, file });
  const title = `${basename(file)} (REF ↔ HYP)`;
  const working = vscode.Uri.file(join(repository, file));
  await vscode.commands.executeCommand("vscode.diff", base, working, title, { ...options, selection: atLine(line) });
}

export async function showCaptionDiff(
  { folder, group }: { folder: string; group?: number },
  chunk: ChunkAddress,
  viewColumn: vscode.ViewColumn,
): Promise<void> {
  const sides = (["ref", "hyp"] as const).map((arm) =>
    address(`${arm}.txt`, { kind: "caption", folder, group, ...chunk, arm }),
  );
  const title = `${chunk.scene}, chunk ${chunk.id} (REF ↔ HYP)`;
  await vscode.commands.executeCommand("vscode.diff", ...sides, title, { viewColumn });
}

export async function showLogLine(path: string, line: number, viewColumn: vscode.ViewColumn): Promise<void> {
  const selection = atLine(line).with({ end: new vscode.Position(line, 0) });
  // Unlike showTextDocument, this also opens a log that is too large for extensions to read.
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), { viewColumn, selection });
}
