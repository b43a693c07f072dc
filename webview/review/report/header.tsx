import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ChecklistId, otherReasons } from "../../../src/report/checklist.ts";
import { capitalised, counted } from "../../../src/score/wording.ts";
import { Button, Dropdown, Link, Spinner } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Notice, VerdictLabel } from "../../common/layout.tsx";
import type { Outline, Overview, RUN_COMMANDS } from "../messages.ts";
import { isNothingToReview, openToAttest } from "../outline.ts";
import { Bullets } from "../parts.tsx";

const STEP_INTERVAL_MS = 700;

type RunCommand = (typeof RUN_COMMANDS)[number];

function run(command: RunCommand): () => void {
  return () => call("runCommand", { command });
}

/** No verdict is shown while a run goes on: the scenes still to come can turn it. */
function Running({ outline }: { outline: Outline | null }): VNode {
  const [step, setStep] = useState<string | null>(null);
  useEffect(() => {
    const timer = setInterval(() => call("jobStep", {}).then(setStep), STEP_INTERVAL_MS);
    return () => clearInterval(timer);
  }, []);
  const scored = outline?.scenes.filter(({ chunks }) => chunks > 0).length ?? 0;
  const planned = outline ? outline.scenes.length + outline.pendingScenes.length : 0;
  return (
    <header>
      <h1 class="toolbar">
        <Spinner label="Running" /> Reviewing
      </h1>
      <p class="headline" role="status">
        {planned > 0 ? `${scored} of ${counted(planned, "scene")} scored.` : "Starting."}
      </p>
      {step !== null && (
        <p class="toolbar muted">
          <span>{step}</span>
          <Link onClick={run("cancel")}>Cancel</Link>
          <Link onClick={run("showLog")}>Show log</Link>
        </p>
      )}
    </header>
  );
}

/** What a run that has no final verdict needs next. */
function nextStep({ kind, finished }: Overview, outline: Outline): [RunCommand, label: string] | null {
  const captured = kind === "review" || kind === "noise-floor";
  const lacks = (id: ChecklistId): boolean => outline.checklist.some((item) => item.id === id && item.met === false);
  if (captured && (!finished || outline.pendingScenes.length > 0 || lacks("footage"))) return ["resume", "Resume Run"];
  // More judging or footage settles neither of these.
  if (finished && (outline.groups.length === 0 || openToAttest(outline).length > 0)) return null;
  if (!outline.total.answers && (!finished || outline.total.chunks === 0 || lacks("control")))
    return ["judge", "Judge Run"];
  return kind === "review" && outline.verdict === "inconclusive" ? ["extend", "Extend Run"] : null;
}

function Actions({ overview, outline }: { overview: Overview; outline: Outline }): VNode {
  const { judge, otherJudges, verdict } = outline;
  const next = nextStep(overview, outline);
  const judges = [{ name: judge.name, verdict }, ...otherJudges].sort((a, b) => a.name.localeCompare(b.name));
  return (
    <div class="toolbar actions">
      {next && (
        <Button appearance="primary" onClick={run(next[0])}>
          {next[1]}
        </Button>
      )}
      {overview.kind !== "noise-floor" && (
        <Button appearance={next ? "secondary" : "primary"} onClick={run("copyComment")}>
          Copy PR Comment
        </Button>
      )}
      <Button onClick={run("exportHtml")}>Export HTML</Button>
      {outline.footage?.isSample && overview.staleFiles.length === 0 && (
        <Button onClick={run("captureAll")}>Capture All Footage</Button>
      )}
      {otherJudges.length > 0 && (
        <Dropdown
          label="Judge"
          value={judge.name}
          options={judges.map((other) => [other.name, `Judge: ${other.name} (${other.verdict})`])}
          onChange={(name) => call("showJudge", { judge: name })}
        />
      )}
    </div>
  );
}

function Failure({ overview: { failure } }: { overview: Overview }): VNode | null {
  return failure ? <Notice kind="error">The run failed. {failure}</Notice> : null;
}

function NotScored({ overview, outline }: { overview: Overview; outline: Outline }): VNode {
  const next = nextStep(overview, outline);
  return (
    <header>
      <h1>Not scored yet</h1>
      <Failure overview={overview} />
      <p class="headline">{outline.name} keeps what it has. Going on does only what is missing.</p>
      {next && (
        <Button appearance="primary" onClick={run(next[0])}>
          {next[1]}
        </Button>
      )}
    </header>
  );
}

export function Header({ overview }: { overview: Overview }): VNode {
  const { outline, running, staleFiles, kind } = overview;
  if (running || !outline) return <Running outline={outline} />;
  const { verdict, headline, name, total } = outline;
  if (!overview.finished && total.chunks === 0) return <NotScored overview={overview} outline={outline} />;
  // These two test no change, and their verdict must not pass for one.
  const isEmpty = isNothingToReview({ verdict, chunks: total.chunks });
  const sampleNote = outline.footage?.note;
  const title = kind === "noise-floor" ? "Noise floor" : isEmpty ? "Nothing to review" : null;
  return (
    <header>
      <div class="title">
        <h1>{title ?? <VerdictLabel verdict={verdict} />}</h1>
        <span class="hint">
          {name}
          {outline.groups.length > 1
            ? ` · ${outline.groups.length} groups`
            : total.chunks > 0 && ` · ${counted(total.chunks, "chunk")}`}
          {kind === "noise-floor" && " · REF against REF"}
          {outline.repeats > 1 && ` · ${outline.repeats} repeats`}
        </span>
      </div>
      <p class="headline">{capitalised(headline.replace(/^(\w+|Nothing to review): /, ""))}</p>
      <Failure overview={overview} />
      {staleFiles.length > 0 && (
        <Notice kind="warning">
          This verdict is stale: {staleFiles.join(", ")} changed after the run.{" "}
          <Link onClick={() => call("reviewAgain", {})}>Review again</Link>
        </Notice>
      )}
      <div class="muted">
        <Bullets
          items={otherReasons(outline).filter((reason) => reason !== sampleNote)}
          first={verdict === "worse" ? 2 : 4}
        />
        {sampleNote && <p>{sampleNote}</p>}
      </div>
      {inEditor && <Actions overview={overview} outline={outline} />}
    </header>
  );
}
