// One window of the answers task: what was true in it, and which alerts each arm raised.
import { findCollapse } from "../captions/collapse.ts";
import { term } from "../captions/items.ts";
import type { Pair } from "../captions/matching.ts";
import { partsOf } from "../captions/pairing.ts";
import { parseCaption } from "../captions/parse.ts";
import { readAnswer } from "../captions/reply/answer.ts";
import { unwrap } from "../captions/reply/unwrap.ts";
import { overlap } from "../captions/times.ts";
import type { CaptionChunk, Collapse, CriticalEvent } from "../captions/types.ts";

const LONGEST_QUOTE = 160;

function quoted(reply: string): string {
  const text = unwrap(reply).text.replace(/\s+/g, " ");
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

/** Each yes of GT is an incident, and one for each field where it has several. Null where GT gives no answer. */
export function answeredIncidents(gt: CaptionChunk): CriticalEvent[] | null {
  const parts = partsOf(gt).map((part) => ({ ...part, answer: readAnswer(part.text) }));
  if (parts.some(({ answer }) => answer.says === null)) return null;
  return parts.flatMap(({ answer: { says, stated }, text, window }) => {
    const fields = stated.length > 1 ? stated.flatMap(({ name, yes }) => (yes && name ? term(name) : [])) : [];
    const types = fields.length > 0 ? fields : ["incident"];
    return says ? types.map((type) => ({ type, description: quoted(text), time: window, participants: [] })) : [];
  });
}

export interface Alerts {
  told: CriticalEvent[];
  pairs: Pair[];
  collapse: Collapse | null;
  /** It says no, and RT-VLM raises an alert all the same. */
  misfires: boolean;
}

/** An alert catches each incident that its own chunk overlaps, unless it denies that very incident in a field. */
export function alertsOf(arm: CaptionChunk, truth: CriticalEvent[]): Alerts {
  const alerts: Alerts = { told: [], pairs: [], collapse: null, misfires: false };
  for (const { text, window } of partsOf(arm)) {
    const { raisesAlert, says, stated } = readAnswer(text);
    if (says === null) {
      const collapse = findCollapse(parseCaption(text));
      alerts.collapse ??= collapse === "empty" || collapse === "error text" ? collapse : "no answer";
    }
    if (!raisesAlert) continue;
    alerts.misfires ||= says === false;
    const caught = truth.flatMap(({ type, time }, index) => {
      const isDenied = stated.length > 1 && stated.some(({ name, yes }) => !yes && term(name) === type);
      return !isDenied && (!time || !window || overlap(time, window)) ? index : [];
    });
    // The other arm's longer chunk alerts over the whole window, so no alert in an incident's window is false.
    if (truth.length > 0 && caught.length === 0) continue;
    const at = alerts.told.push({ type: "alert", description: quoted(text), time: window, participants: [] }) - 1;
    alerts.pairs.push(...caught.map((index): Pair => [index, at]));
  }
  return alerts;
}
