import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { AnswerKind, ArmAnswer } from "../../src/charxiv/report/types.ts";
import { capitalised } from "../../src/score/wording.ts";
import { Dropdown } from "../common/controls.tsx";
import { useCall, useSavedState } from "../common/hooks.ts";
import { Icon } from "../common/icon.tsx";
import { Notice, Pending } from "../common/layout.tsx";
import type { ListedAnswer } from "./messages.ts";

const KINDS: AnswerKind[] = ["broken", "fixed", "wrong", "not graded"];
const OUTCOMES = {
  right: { icon: "check", tone: "good", text: "right" },
  wrong: { icon: "cross", tone: "bad", text: "wrong" },
  ungraded: { icon: "inconclusive", tone: "muted", text: "ungraded" },
  failed: { icon: "warning", tone: "muted", text: "grading failed" },
} as const;

function Given({ name, answer: { outcome, extracted, response } }: { name: string; answer: ArmAnswer }): VNode {
  const { icon, tone, text } = OUTCOMES[outcome];
  return (
    <div>
      <dt>
        {name}{" "}
        <span class={tone}>
          <Icon name={icon} /> {text}
        </span>
      </dt>
      <dd>
        {extracted || response || <span class="muted">No response</span>}
        {extracted && response && response.trim().replace(/^Answer: /, "") !== extracted && (
          <details>
            <summary>Full response</summary>
            <pre>{response}</pre>
          </details>
        )}
      </dd>
    </div>
  );
}

function AnswerDetail({ folder, answerKey }: { folder: string; answerKey: string }): VNode {
  const loaded = useCall("chartAnswer", { folder, key: answerKey });
  if (!loaded.value) return <Pending of={loaded} />;
  const { figure, question, truth, ref, hyp, image } = loaded.value;
  return (
    <article class="chart-answer" aria-label={`Figure ${figure}`} aria-busy={loaded.loading}>
      <h3>{question}</h3>
      <dl>
        <div>
          <dt>True answer</dt>
          <dd>{truth}</dd>
        </div>
        {ref && <Given name={hyp ? "REF" : "Model"} answer={ref} />}
        {hyp && <Given name="HYP" answer={hyp} />}
      </dl>
      {image ? (
        <img src={image} alt={`Figure ${figure}`} />
      ) : (
        <Notice>The data has no image of figure {figure}.</Notice>
      )}
    </article>
  );
}

export function Answers({ folder, answers }: { folder: string; answers: ListedAnswer[] }): VNode {
  const counts = KINDS.map((kind) => [kind, answers.filter((answer) => answer.kind === kind).length] as const);
  const offered = counts.filter(([, count]) => count > 0);
  const [chosenKind, chooseKind] = useSavedState<AnswerKind>("answer kind", "broken");
  const [chosenKey, chooseKey] = useSavedState("answer", "");
  const kind = (offered.find(([name]) => name === chosenKind) ?? offered[0])?.[0] ?? chosenKind;
  const listed = useMemo(() => answers.filter((answer) => answer.kind === kind), [answers, kind]);
  const options = useMemo(
    () =>
      listed.map(({ key, figure, question }) => (
        <option key={key} value={key}>
          {figure}: {capitalised(question.replace(/^In (?:this plot|the subplot at [^,]*), /, ""))}
        </option>
      )),
    [listed],
  );
  const current = listed.find(({ key }) => key === chosenKey) ?? listed[0];
  return (
    <div class="chart-answers">
      <div class="chart-list">
        <Dropdown
          label="Which answers"
          value={kind}
          options={offered.map(([name, count]) => [name, `${capitalised(name)} (${count})`] as const)}
          onChange={chooseKind}
        />
        <select
          size={2}
          aria-label="Answers"
          value={current?.key}
          onChange={(event) => chooseKey(event.currentTarget.value)}
        >
          {options}
        </select>
      </div>
      {current && <AnswerDetail folder={folder} answerKey={current.key} />}
    </div>
  );
}
