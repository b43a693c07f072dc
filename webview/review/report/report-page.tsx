import type { VNode } from "preact";
import { Link } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Section } from "../../common/layout.tsx";
import type { Outline, Overview } from "../messages.ts";
import { Bullets } from "../parts.tsx";
import { AccuracyAgainstTime, Baseline, Breakdown, FRAMES_LIST, FrameCounts } from "./figures.tsx";
import { BlockingChunks, CriticalEvents, FalseAlarms, Problems } from "./findings.tsx";
import { Header } from "./header.tsx";
import { SceneDeltas } from "./scene-deltas.tsx";
import { ChangedSettings } from "./settings.tsx";

function OtherLists({ outline }: { outline: Outline }): VNode {
  return (
    <>
      {outline.lists
        .filter(({ title }) => title !== FRAMES_LIST)
        .map(({ title, items }) => (
          <Section key={title} title={title} hint={String(items.length)}>
            <Bullets items={items} />
          </Section>
        ))}
      {outline.charts && inEditor && (
        <p>
          <Link onClick={() => call("openChartCheck", {})}>Open the chart check ({outline.charts.verdict})</Link>
        </p>
      )}
    </>
  );
}

export function ReportPage({ overview }: { overview: Overview }): VNode {
  const { outline, running } = overview;
  const scored = outline !== null && outline.total.chunks > 0;
  return (
    <>
      <Header overview={overview} />
      {outline && (
        <>
          <ChangedSettings change={outline.change} />
          <BlockingChunks outline={outline} />
          <CriticalEvents outline={outline} />
          <SceneDeltas outline={outline} running={running} />
          {scored && <AccuracyAgainstTime outline={outline} />}
          {scored && <Breakdown outline={outline} />}
          <FrameCounts outline={outline} />
          <FalseAlarms outline={outline} />
          <Baseline outline={outline} />
          {!running && <Problems outline={outline} />}
          <OtherLists outline={outline} />
        </>
      )}
    </>
  );
}
