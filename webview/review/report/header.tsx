import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ChecklistId } from "../../../src/report/checklist.ts";
import { hasSeveralSettings } from "../../../src/report/outcome.ts";
import { toneOf } from "../../../src/report/standing.ts";
import { counted } from "../../../src/score/wording.ts";
import { Button, Dropdown, Link, Spinner } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Notice, VerdictLabel } from "../../common/layout.tsx";
import { openToAttest } from "../attest.ts";
import type { Outline, Overview, RUN_COMMANDS } from "../messages.ts";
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

/** What a run needs next, where it has no verdict or a loss to mend. */
function nextStep(outline: Outline): [RunCommand, label: string] | null {
  const [{ kind }, finished] = [outline, outline.status === "finished"];
  if (outline.stale.length > 0) return null;
  const captured = kind === "review" || kind === "noise-floor";
  const lacks = (id: ChecklistId): boolean => outline.checklist.some((item) => item.id === id && item.met === false);
  if (captured && (!finished || outline.pendingScenes.length > 0 || lacks("footage"))) return ["resume", "Resume Run"];
  if (kind === "review" && outline.verdict === "worse" && outline.grounds.losses.length > 0) {
    if (outline.explanation?.causes.length) return ["revertGuilty", "Revert the Guilty Lines"];
    if (!outline.explanation && hasSeveralSettings(outline.change)) return ["findCause", "Find the Cause"];
  }
  // More judging or footage settles neither of these.
  if (finished && (outline.groups.length === 0 || openToAttest(outline).length > 0)) return null;
  if (!outline.total.answers && (!finished || outline.total.chunks === 0 || lacks("control")))
    return ["judge", "Judge Run"];
  return kind === "review" && outline.verdict === "inconclusive" ? ["extend", "Extend Run"] : null;
}

function Actions({ outline }: { outline: Outline }): VNode {
  const { judge, otherJudges, verdict } = outline;
  const next = nextStep(outline);
  const judges = [{ name: judge.name, verdict }, ...otherJudges].sort((a, b) => a.name.localeCompare(b.name));
  return (
    <div class="toolbar actions">
      {next && (
        <Button appearance="primary" onClick={run(next[0])}>
          {next[1]}
        </Button>
      )}
      {outline.stale.length > 0 && (
        <Button appearance="primary" onClick={() => call("reviewAgain", {})}>
          Review Again
        </Button>
      )}
      {outline.kind !== "noise-floor" && (
        <Button appearance={next || outline.stale.length > 0 ? "secondary" : "primary"} onClick={run("copyComment")}>
          Copy PR Comment
        </Button>
      )}
      <Button onClick={run("exportHtml")}>Export HTML</Button>
      {outline.footage?.isSample && outline.stale.length === 0 && (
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

export function Header({ overview }: { overview: Overview }): VNode {
  const { outline, running } = overview;
  if (running || !outline) return <Running outline={outline} />;
  const { heading, opening, caveat, name, status } = outline;
  // A change that reaches no server was not tested, and must not look as if it had passed a test.
  const tone = outline.nothingToReview ? null : toneOf(outline);
  return (
    <header>
      <div class="title">
        <h1>{tone ? <VerdictLabel verdict={tone} text={heading} /> : heading}</h1>
        <span class="hint">{name}</span>
      </div>
      {caveat && <Notice kind={status === "failed" ? "error" : "warning"}>{caveat}</Notice>}
      {opening.outcome && (
        <p class="headline">
          {opening.outcome} <span class="next-step">{opening.nextStep}</span>
        </p>
      )}
      {opening.notes.length > 0 && <Bullets items={opening.notes} first={3} />}
      {inEditor && <Actions outline={outline} />}
    </header>
  );
}
