import type { VNode } from "preact";
import { criticalEventLabel } from "../../../src/captions/labels.ts";
import { formatSpan } from "../../../src/captions/times.ts";
import { lostFirst } from "../../../src/report/incident-list.ts";
import { describeTries } from "../../../src/score/incidents.ts";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { PlaceLink, Shortened } from "../parts.tsx";

/** Each incident with all its tries, the lost ones first. A single miss among many tries is no finding. */
export function Incidents({ outline: { incidents } }: { outline: Outline }): VNode {
  const listed = lostFirst(incidents);
  const lost = listed.filter(({ isLost }) => isLost).length;
  return (
    <Section title="Incidents" hint={`${lost} of ${incidents.length} lost`}>
      <Shortened items={listed} first={Math.min(3, lost || 3)}>
        {(shown) => (
          <ul class="findings">
            {shown.map((incident, index) => {
              const { scene, chunk, time, isLost } = incident;
              return (
                <li key={index}>
                  <span class={isLost ? "bad" : "muted"}>{isLost ? "Lost" : "Not lost"}</span>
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
