// The five things that a pass needs. Also used by the views.

export const CHECKLIST = {
  change: "The whole change was tested",
  question: "The question is the deployment's own",
  footage: "All configured footage took part",
  control: "The test could have failed",
  incidents: "No incident was lost, and no fault added",
};
export type ChecklistId = keyof typeof CHECKLIST;

/** What a run shows about one of them. */
export interface Finding {
  /** Each thing that rules out a pass, with its next step. */
  missing?: string[];
  /** What was seen. */
  note?: string;
  /** The run cannot show it, which does not rule out a pass. `note` says why. */
  unchecked?: boolean;
}

export interface ChecklistItem {
  id: ChecklistId;
  title: string;
  /** Null for one that the run cannot show. Only false rules out a pass. */
  met: boolean | null;
  note: string;
  /** These are among the `reasons` of an inconclusive run as well. */
  missing: string[];
}

export function checklistOf(findings: Record<ChecklistId, Finding>): ChecklistItem[] {
  return (Object.keys(CHECKLIST) as ChecklistId[]).map((id) => {
    const { missing = [], note = "", unchecked = false } = findings[id];
    const met = missing.length > 0 ? false : unchecked ? null : true;
    return { id, title: CHECKLIST[id], met, note: met === false ? "" : note, missing: [...new Set(missing)] };
  });
}

export function stateOf({ met }: ChecklistItem): "met" | "not met" | "not checked" {
  return met === null ? "not checked" : met ? "met" : "not met";
}
