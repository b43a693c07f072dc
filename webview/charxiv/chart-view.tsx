import type { VNode } from "preact";
import { capitalised } from "../../src/score/wording.ts";
import { Button } from "../common/controls.tsx";
import { useCall } from "../common/hooks.ts";
import { call } from "../common/host.ts";
import { Notice, Pending, Section, VerdictLabel } from "../common/layout.tsx";
import { Answers } from "./answers.tsx";
import type { ChartTarget } from "./messages.ts";
import { Breakdowns, ScoreTable } from "./score-tables.tsx";
import "./charts.css";

export function ChartView({ target: { folder } }: { target: ChartTarget }): VNode {
  const overview = useCall("chartOverview", { folder });
  const retry = (
    <Button appearance="primary" onClick={() => call("retryCharts", {})}>
      Retry
    </Button>
  );
  if (!overview.value) {
    return (
      <main>
        <Pending of={overview} />
        {overview.error && retry}
      </main>
    );
  }
  const { verdict, heading, holds, headline, gaps, canRetry, reasons, notes, models, subsets, answers } =
    overview.value;
  const differ = models.hyp !== undefined && models.hyp !== models.ref;
  return (
    <main class="chart-check">
      <h1>
        {holds && verdict ? <VerdictLabel verdict={verdict} /> : heading && <span>{heading}.</span>}{" "}
        <span>{headline}</span>
      </h1>
      <p class="muted">
        CharXiv accuracy, in points, of {differ ? `${models.ref} (REF) and ${models.hyp} (HYP)` : models.ref}
      </p>
      {gaps.map((gap) => (
        <Notice key={gap} kind="warning">
          {gap}
        </Notice>
      ))}
      {canRetry && (
        <p class="toolbar">
          {retry} <span class="muted">Asks and grades only what is missing.</span>
        </p>
      )}
      <ul class="chart-reasons">
        {reasons.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
      {subsets.length > 0 && <ScoreTable subsets={subsets} />}
      <p class="muted">{notes.join(" ")}</p>
      {answers.length > 0 && (
        <Section title="Answers" open>
          <Answers folder={folder} answers={answers} />
        </Section>
      )}
      {subsets.map((subset) => (
        <Section key={subset.name} title={`${capitalised(subset.name)} by group`}>
          <Breakdowns subset={subset} />
        </Section>
      ))}
    </main>
  );
}
