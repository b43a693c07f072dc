import type { VNode } from "preact";
import { LEAVE_NEAR_MATCHES, type Trace, type TraceStep, wordsOf } from "../../src/search/types.ts";
import { Table } from "../common/layout.tsx";
import { type Fact, Facts } from "./facts.tsx";
import { shortRange, shortTime } from "./wording.ts";

const STEP_NAMES: Record<TraceStep["name"], string> = {
  retrieve: "Retrieve",
  quotes: "Quotations",
  negation: "Negation",
  time: "Time relations",
  verify: "Verify",
  model: "Ask the judge",
  merge: "Merge",
  ordinal: "Ordinal",
  rank: "Rank",
};

function describeOrdinal(ordinal: number | null): string {
  if (ordinal === null) return "";
  return ordinal === -1 ? "the last" : `number ${Math.abs(ordinal)} from the ${ordinal > 0 ? "start" : "end"}`;
}

function planFacts({ plan, terms, anchors }: Trace): Fact[] {
  return [
    ["Entities", terms.entities.join(", ")],
    ["Actions", terms.actions.join(", ")],
    ["Attributes", terms.attributes.join(", ")],
    ["Places", terms.places.join(", ")],
    ["Said", plan.quotes.join(", ")],
    ["Any of", (plan.alternatives ?? []).map(wordsOf).join(", ")],
    ["Without", plan.without.join(", ")],
    ["Occasion", describeOrdinal(plan.ordinal)],
    ...plan.relations.map(
      ({ relation, anchors }): Fact => ["When", `${relation} ${anchors.map(wordsOf).join(" and ")}`],
    ),
    ...anchors.map(
      ({ text, found }): Fact => ["Anchor", `${text}: ${found ? `${found.scene} ${shortRange(found)}` : "not found"}`],
    ),
  ];
}

function Dropped({ step: { name, dropped, droppedCount } }: { step: TraceStep }): VNode {
  if (dropped.length === 0) return <>{droppedCount}</>;
  return (
    <details>
      <summary>
        {droppedCount}
        {LEAVE_NEAR_MATCHES.includes(name) && ", left as near matches"}
      </summary>
      <ul>
        {dropped.map(({ scene, startMs, reason }, row) => (
          <li key={row}>
            {scene} {shortTime(startMs)}: {reason}
          </li>
        ))}
        {droppedCount > dropped.length && <li>and {droppedCount - dropped.length} that ranked lower</li>}
      </ul>
    </details>
  );
}

export function TraceDetail({ trace }: { trace: Trace }): VNode {
  const rows = trace.steps.map((step) => [STEP_NAMES[step.name], step.kept, <Dropped key={step.name} step={step} />]);
  return (
    <div class="search-trace">
      <Facts facts={planFacts(trace)} />
      <Table label="Candidates at each step" head={["Step", "Kept", "Dropped"]} textColumns={3} rows={rows} />
    </div>
  );
}
