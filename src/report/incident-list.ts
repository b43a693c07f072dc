// Incidents with all their tries, for the views, Markdown and the terminal alike.
import { allTries, lostIncidents, type TriedIncident } from "../score/incidents.ts";

export function wereTriedAgain(incidents: TriedIncident[]): boolean {
  return incidents.some((incident) => allTries(incident).tries > 1);
}

function gain(incident: TriedIncident): number {
  const { tries, ref, hyp } = allTries(incident);
  return (hyp - ref) / tries;
}

export function lostFirst(incidents: TriedIncident[]): (TriedIncident & { isLost: boolean })[] {
  const lost = new Set(lostIncidents(incidents));
  return incidents
    .map((incident) => ({ ...incident, isLost: lost.has(incident) }))
    .sort((a, b) => Number(b.isLost) - Number(a.isLost) || gain(a) - gain(b));
}
