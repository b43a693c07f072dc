import type { VNode } from "preact";
import { CAUSE_TITLE } from "../../../src/report/sentences.ts";
import type { Explanation } from "../../../src/results/explanation.ts";
import { Icon } from "../../common/icon.tsx";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { SourceLink } from "./settings.tsx";

type Setting = Explanation["settings"][number];

const LOOKS = {
  guilty: { icon: "worse", tone: "bad" },
  unsure: { icon: "inconclusive", tone: "verdict-inconclusive" },
  clear: { icon: "check", tone: "muted" },
} as const satisfies Record<Setting["finding"], object>;

const rank = ({ finding }: Setting): number => Object.keys(LOOKS).indexOf(finding);

export function Cause({ outline: { explanation } }: { outline: Outline }): VNode | null {
  if (!explanation) return null;
  return (
    <Section title={CAUSE_TITLE} open>
      <ul class="settings">
        {explanation.settings
          .toSorted((a, b) => rank(a) - rank(b))
          .map(({ name, sources: [source = null], finding, text }) => (
            <li key={name}>
              <span class={LOOKS[finding].tone}>
                <Icon name={LOOKS[finding].icon} />
              </span>
              <SourceLink source={source} text={name} />
              <span class={finding === "guilty" ? undefined : "muted"}>{text}</span>
            </li>
          ))}
      </ul>
      {explanation.rest && <p class="footnote">{explanation.rest}</p>}
    </Section>
  );
}
