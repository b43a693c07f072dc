import type { VNode } from "preact";
import type { SubsetReport } from "../../src/charxiv/report/types.ts";
import { shownScore } from "../../src/charxiv/report/wording.ts";
import { capitalised, fixed, formatInterval, signed } from "../../src/score/wording.ts";
import { Table, VerdictLabel } from "../common/layout.tsx";

export function ScoreTable({ subsets }: { subsets: SubsetReport[] }): VNode {
  const paired = subsets.some(({ comparison }) => comparison);
  const rows = subsets.map(({ name, questions, ref, hyp, comparison: pair }) =>
    pair
      ? [
          capitalised(name),
          <VerdictLabel key={name} verdict={pair.verdict} />,
          ...[questions, shownScore(ref), hyp && shownScore(hyp), signed(pair.delta, 2)],
          ...[formatInterval(pair.interval, 2), pair.broken, pair.fixed],
        ]
      : [capitalised(name), questions, shownScore(ref), ref.ungraded, ref.failed],
  );
  const head = paired
    ? ["Subset", "Verdict", "Questions", "REF", "HYP", "Delta", "95% interval", "Broken", "Fixed"]
    : ["Subset", "Questions", "Score", "Ungraded", "Failed"];
  return (
    <div class={paired ? "chart-scores chart-scores-paired" : "chart-scores"}>
      <Table label="Scores" head={head} rows={rows} textColumns={paired ? 2 : 1} />
    </div>
  );
}

export function Breakdowns({ subset }: { subset: SubsetReport }): VNode {
  const head = subset.hyp ? ["REF", "HYP", "Delta"] : ["Score"];
  return (
    <div class="chart-groups">
      {subset.tables.map(({ title, groups }) => (
        <Table
          key={title}
          label={`${capitalised(subset.name)} ${title.toLowerCase()}`}
          head={[title, "Questions", ...head]}
          rows={groups.map(({ name, questions, ref, hyp }) => [
            ...[name, questions, fixed(ref, 2)],
            ...(hyp === null ? [] : [fixed(hyp, 2), signed(hyp - ref, 2)]),
          ])}
        />
      ))}
    </div>
  );
}
