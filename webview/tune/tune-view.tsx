import type { VNode } from "preact";
import { describeSettings, FRONTIER_NOTE, tuningLines, tuningRows } from "../../src/report/tuning-wording.ts";
import type { Tuning } from "../../src/results/tuning.ts";
import { Button, Link, Spinner } from "../common/controls.tsx";
import { useCall } from "../common/hooks.ts";
import { call } from "../common/host.ts";
import { Notice, Pending, Section, Table } from "../common/layout.tsx";
import { Frontier } from "./frontier.tsx";
import type { TuneOverview } from "./messages.ts";
import "./tune.css";

function Unfinished({ status, failure }: TuneOverview): VNode {
  if (status === "running") {
    return (
      <p class="toolbar" role="status">
        <Spinner label="Running" /> Trying the candidates.
      </p>
    );
  }
  return (
    <>
      <Notice kind={failure ? "error" : "warning"}>
        {failure ?? "The run was stopped before its end. Finished trials are kept."}
      </Notice>
      <Button appearance="primary" onClick={() => call("resumeTuning", {})}>
        Resume Run
      </Button>
    </>
  );
}

function Candidates({ tuning }: { tuning: Tuning }): VNode {
  const [head = [], ...rows] = tuningRows(tuning);
  const cells = tuning.candidates.map((one, candidate) => {
    const [result, ...figures] = (rows[candidate] ?? []).toReversed();
    const report = (
      <Link key="report" title={one.text} onClick={() => call("openCandidate", { candidate })}>
        {result}
      </Link>
    );
    const apply = (
      <Link
        key="apply"
        title={`Write ${describeSettings(one)} to the config`}
        onClick={() => call("applyCandidate", { candidate })}
      >
        Apply
      </Link>
    );
    return [
      ...figures.reverse(),
      one.folder ? report : <span title={one.text}>{result}</span>,
      one.state !== "did not run" && apply,
    ];
  });
  return (
    <Section title="Candidates" hint="the fastest first" open>
      <Table label="Candidates" head={[...head, "Config"]} rows={cells} textColumns={head.length - 4} />
      <p class="footnote">
        {FRONTIER_NOTE} Only a review can earn a pass; the other figures are from trials on a little footage.
      </p>
    </Section>
  );
}

function Result({ tuning, edited }: { tuning: Tuning; edited: string[] }): VNode {
  const [headline, ...notes] = tuningLines(tuning);
  const candidate = tuning.candidates.findIndex(
    (one) => tuning.best && describeSettings(one) === describeSettings(tuning.best),
  );
  return (
    <>
      {edited.length > 0 && (
        <Notice kind="warning">
          {edited.join(", ")} changed since these were tried. Review the change before you merge it.
        </Notice>
      )}
      <p class="headline">{headline}</p>
      <p class="muted">{notes.join(" ")}</p>
      {tuning.best && (
        <div class="toolbar">
          <Button appearance="primary" onClick={() => call("applyCandidate", { candidate })}>
            Apply
          </Button>
          {tuning.best.folder && <Button onClick={() => call("openCandidate", { candidate })}>Open Its Review</Button>}
        </div>
      )}
      <Frontier tuning={tuning} />
      <Candidates tuning={tuning} />
    </>
  );
}

export function TuneView(): VNode {
  const overview = useCall("tuneOverview", {});
  const { value } = overview;
  return (
    <main class="tuning">
      {value ? (
        <>
          <h1>
            Tuning <span class="hint">{value.name}</span>
          </h1>
          {value.tuning ? <Result tuning={value.tuning} edited={value.edited} /> : <Unfinished {...value} />}
        </>
      ) : (
        <Pending of={overview} />
      )}
    </main>
  );
}
