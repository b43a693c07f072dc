import type { VNode } from "preact";
import { criticalEventLabel } from "../../../src/captions/labels.ts";
import { formatSpan } from "../../../src/captions/times.ts";
import { allTries, describeTries, lostIncidents, type TriedIncident } from "../../../src/score/incidents.ts";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { PlaceLink, Shortened } from "../parts.tsx";

export function wereTriedAgain({ incidents }: Outline): boolean {
  return incidents.some((incident) => allTries(incident).tries > 1);
}

function gain(incident: TriedIncident): number {
  const { tries, ref, hyp } = allTries(incident);
  return (hyp - ref) / tries;
}

/** Each incident with all its tries, the lost ones first. A single miss among many tries is no finding. */
export function Incidents({ outline: { incidents } }: { outline: Outline }): VNode {
  const lost = new Set(lostIncidents(incidents));
  const worstFirst = incidents.toSorted((a, b) => Number(lost.has(b)) - Number(lost.has(a)) || gain(a) - gain(b));
  return (
    <Section title="Incidents" hint={`HYP lost ${lost.size} of ${incidents.length}`} open={lost.size > 0}>
      <Shortened items={worstFirst} first={Math.min(10, lost.size || 10)}>
        {(shown) => (
          <ul class="findings">
            {shown.map((incident, index) => {
              const { scene, chunk, time } = incident;
              return (
                <li key={index}>
                  <span class={lost.has(incident) ? "bad" : "muted"}>
                    {lost.has(incident) ? "HYP missed" : "Not lost"}
                  </span>
                  <span>
                    {criticalEventLabel(incident)}
                    <br />
                    <span class="muted">{describeTries(incident)}</span>
                  </span>
                  <PlaceLink place={{ scene, chunk }}>
                    {scene}, {time ? formatSpan(time) : `chunk ${chunk}`}
                  </PlaceLink>
                </li>
              );
            })}
          </ul>
        )}
      </Shortened>
    </Section>
  );
}
