import type { VNode } from "preact";
import { LEGEND } from "../../../src/report/arm-names.ts";
import { wereTriedAgain } from "../../../src/report/incident-list.ts";
import { holds } from "../../../src/report/standing.ts";
import { Link } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Section } from "../../common/layout.tsx";
import type { Outline, Overview } from "../messages.ts";
import { Bullets } from "../parts.tsx";
import { Alerts } from "./alerts.tsx";
import { Cause } from "./cause.tsx";
import { Checklist } from "./checklist.tsx";
import { Examples } from "./examples.tsx";
import { AccuracyAgainstTime, Baseline, Breakdown, Costs, FRAMES_LIST, FrameCounts } from "./figures.tsx";
import { BlockingChunks, CriticalEvents, FalseAlarms, Problems } from "./findings.tsx";
import { Groups } from "./groups.tsx";
import { Header } from "./header.tsx";
import { Incidents } from "./incidents.tsx";
import { SceneDeltas } from "./scene-deltas.tsx";
import { ChangedSettings, UnreadEdits } from "./settings.tsx";

const CHECKS_LIST = "Other checks";

function OtherLists({ outline }: { outline: Outline }): VNode {
  const { lists, noise, search, charts, judge } = outline;
  const checks = [
    noise && "noise floor",
    search && "search",
    charts && "charts",
    outline.labelFiles.length > 0 && "labels",
    (judge.usage || judge.fallback) && "judge",
  ];
  const sections = lists.filter(({ title }) => title !== FRAMES_LIST);
  return (
    <>
      {sections.map(({ title, items }) => (
        <Section
          key={title}
          title={title}
          hint={title === CHECKS_LIST ? checks.filter(Boolean).join(", ") : String(items.length)}
        >
          <Bullets items={items} />
          {title === CHECKS_LIST && charts && inEditor && (
            <Link onClick={() => call("openChartCheck", {})}>Open the chart check</Link>
          )}
        </Section>
      ))}
    </>
  );
}

export function ReportPage({ overview }: { overview: Overview }): VNode {
  const { outline, running } = overview;
  const canAct = inEditor && outline !== null && holds(outline);
  const scored = outline !== null && outline.total.chunks > 0 && !outline.total.answers;
  return (
    <>
      <Header overview={overview} />
      {outline && (
        <>
          {!running && (
            <>
              <Cause outline={outline} />
              <Checklist outline={outline} />
              <Examples outline={outline} />
              <p class="footnote basis">
                {outline.opening.frames} {outline.opening.basis}
              </p>
            </>
          )}
          <Groups outline={outline} running={running} />
          <ChangedSettings change={outline.change} canAct={canAct} />
          <UnreadEdits change={outline.change} canAct={canAct} />
          {outline.total.answers && <Alerts outline={outline} answers={outline.total.answers} />}
          <BlockingChunks outline={outline} />
          {wereTriedAgain(outline.incidents) ? <Incidents outline={outline} /> : <CriticalEvents outline={outline} />}
          {outline.groups.length > 0 && !outline.total.answers && <SceneDeltas outline={outline} running={running} />}
          {scored && <AccuracyAgainstTime outline={outline} />}
          {scored && <Breakdown outline={outline} />}
          <Costs outline={outline} />
          <FrameCounts outline={outline} />
          <FalseAlarms outline={outline} />
          <Baseline outline={outline} />
          {!running && <Problems outline={outline} />}
          <OtherLists outline={outline} />
          {outline.scenes.length > 0 && <p class="footnote">{LEGEND}</p>}
        </>
      )}
    </>
  );
}
