import type { Figure, Interval } from "./types.ts";

export const MEASURE_NAMES: Record<Figure, string> = {
  score: "score",
  combined: "combined",
  composite: "composite",
  entityF1: "entity F1",
  eventF1: "event F1",
  criticalEventF1: "critical-event F1",
  interactionF1: "interaction F1",
};

export function fixed(value: number | null | undefined, places: number): string {
  return value === null || value === undefined ? "n/a" : value.toFixed(places);
}

export function signed(value: number | null, places: number): string {
  if (value === null) return "n/a";
  const size = Math.abs(value).toFixed(places);
  return `${value < 0 && Number(size) > 0 ? "-" : "+"}${size}`;
}

export function formatInterval(interval: Interval | null, places = 3): string {
  return interval ? `${signed(interval[0], places)} to ${signed(interval[1], places)}` : "n/a";
}

/** `1 chunk`, `2.5 chunks`: counts are averages when there are repeats. */
export function counted(count: number, noun: string): string {
  return `${Number(count.toFixed(1))} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function listNames(names: string[], most = 8): string {
  return names.length > most ? `${names.slice(0, most).join(", ")} and ${names.length - most} more` : names.join(", ");
}

/** `a, b and c` */
export function joinWithAnd(parts: string[]): string {
  return parts.length < 2 ? parts.join("") : `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;
}
