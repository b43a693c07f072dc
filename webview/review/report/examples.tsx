import { Fragment, type VNode } from "preact";
import { ARMS } from "../../../src/captions/types.ts";
import { AGES } from "../../../src/report/arm-names.ts";
import { TITLES } from "../../../src/report/opening.ts";
import { placeOfExample } from "../../../src/report/sentences.ts";
import { capitalised } from "../../../src/score/wording.ts";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { PlaceLink } from "../parts.tsx";

export function Examples({ outline: { opening, repeats } }: { outline: Outline }): VNode | null {
  if (opening.examples.length === 0) return null;
  return (
    <Section title={TITLES.examples} open>
      <ul class="examples">
        {opening.examples.map((example) => {
          const { scene, chunk, repeat, fault } = example;
          return (
            <li key={`${chunk} ${scene}`}>
              <PlaceLink place={{ scene, chunk, repeat }}>{placeOfExample(example, repeats)}</PlaceLink>. {fault}
              <dl>
                {ARMS.map((arm) => (
                  <Fragment key={arm}>
                    <dt class="muted">{capitalised(AGES[arm])}</dt>
                    <dd>{example[arm]}</dd>
                  </Fragment>
                ))}
              </dl>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
