import * as vscode from "vscode";
import type { ChunkAddress, ItemAddress } from "../../../webview/review/messages.ts";
import { formatSpan } from "../../captions/times.ts";
import type { Item } from "../../judge/judgement.ts";
import type { ChunkDetail } from "../../report/detail-types.ts";
import type { ReviewerDecision } from "../../results/records.ts";
import { STAYS_OPEN } from "../pick.ts";

/** A note that could not be stored is offered again. */
let unsaved = "";

export function noteWasSaved(): void {
  unsaved = "";
}

async function askNote(title: string): Promise<string | undefined> {
  const note = await vscode.window.showInputBox({
    title,
    value: unsaved,
    prompt: "Say why. The report and the PR comment show this note.",
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? null : "A decision needs a note."),
  });
  unsaved = note ?? unsaved;
  return note;
}

async function pickPartner(title: string, items: Item[], taken: number[]): Promise<number | undefined> {
  const choices = items.map(({ label, time }, index) => ({
    index,
    label,
    description: [time && formatSpan(time), taken.includes(index) && "matched already"].filter(Boolean).join(", "),
  }));
  const freeFirst = choices.sort((a, b) => Number(taken.includes(a.index)) - Number(taken.includes(b.index)));
  return (await vscode.window.showQuickPick(freeFirst, { ...STAYS_OPEN, title }))?.index;
}

export async function askToAccept(
  { scene, id }: ChunkAddress,
  causes: string[],
): Promise<ReviewerDecision | undefined> {
  const note = await askNote([`Accept chunk ${id} of ${scene}`, ...causes].join(": "));
  return note === undefined ? undefined : { kind: "accept", scene, chunk: id, note };
}

/** Undoes a match, or asks what a missed or invented item should have matched. */
export async function askToOverrule(detail: ChunkDetail, item: ItemAddress): Promise<ReviewerDecision | undefined> {
  const { arm, section } = item;
  const matching = detail[arm][section];
  const matches = item.truth === undefined || item.candidate === undefined;
  const own = (item.truth === undefined ? matching.candidate[item.candidate ?? -1] : matching.truth[item.truth])?.label;
  const taken = (side: 0 | 1): number[] => matching.pairs.map((pair) => pair[side]);
  const truth = item.truth ?? (await pickPartner(`Which of GT's items is “${own}”?`, matching.truth, taken(0)));
  const question = `Which of ${arm.toUpperCase()}'s items is “${own}”?`;
  const candidate = item.candidate ?? (await pickPartner(question, matching.candidate, taken(1)));
  if (truth === undefined || candidate === undefined) return;

  const pair = `“${matching.candidate[candidate]?.label}” and GT's “${matching.truth[truth]?.label}”`;
  const note = await askNote(`${matches ? "Match" : "Unmatch"} ${pair}`);
  if (note === undefined) return;
  const { scene, id: chunk, repeat } = detail;
  return { kind: "overrule", scene, chunk, repeat, arm, section, truth, candidate, matches, note };
}
