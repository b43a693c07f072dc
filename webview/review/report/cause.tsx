import type { VNode } from "preact";
import { CAUSE_TITLE, settingsByFinding } from "../../../src/report/sentences.ts";
import { Icon } from "../../common/icon.tsx";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { SourceLink } from "./settings.tsx";

const LOOKS = {
  guilty: { icon: "worse", tone: "bad" },
  unsure: { icon: "inconclusive", tone: "verdict-inconclusive" },
  clear: { icon: "check", tone: "muted" },
} as const;

export function Cause({ outline: { explanation } }: { outline: Outline }): VNode | null {
  if (!explanation) return null;
  return (
    <Section title={CAUSE_TITLE} open>
      <ul class="settings">
        {settingsByFinding(explanation).map((settings) => {
          const [{ finding, text }] = settings;
          return (
            <li key={text}>
              <span class={LOOKS[finding].tone}>
                <Icon name={LOOKS[finding].icon} />
              </span>
              {settings.map(({ name, sources: [source = null] }) => (
                <SourceLink key={name} source={source} text={name} />
              ))}
              <span class={finding === "guilty" ? "detail" : "detail muted"}>{text}</span>
            </li>
          );
        })}
      </ul>
      {explanation.rest && <p class="footnote">{explanation.rest}</p>}
    </Section>
  );
}
