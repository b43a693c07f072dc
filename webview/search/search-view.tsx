import "./search.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../src/score/wording.ts";
import type { SearchResult } from "../../src/search/types.ts";
import { Button, Dropdown, Link, TextField } from "../common/controls.tsx";
import { useCall, useSavedState } from "../common/hooks.ts";
import { call } from "../common/host.ts";
import { Notice, Pending } from "../common/layout.tsx";
import type { Question, SearchArm, SearchTarget, Selection } from "./messages.ts";
import { Results } from "./results.tsx";

const ARM_NAMES: Record<SearchArm, string> = { hyp: "HYP", ref: "REF", gt: "Ground truth" };

function Examples(): VNode {
  return (
    <div class="search-examples muted">
      <p>Describe the moment in one sentence, such as:</p>
      <ul>
        <li>the first time a worker falls</li>
        <li>a person without a helmet, after the forklift stops</li>
        <li>what happens after the alarm</li>
        <li>someone says watch out</li>
      </ul>
    </div>
  );
}

/** Holds the judge's answer until the question changes. */
function useJudge(question: Question | null): { result?: SearchResult; error?: string; busy: boolean; ask(): void } {
  const [answer, setAnswer] = useState<{ to: Question; result?: SearchResult; error?: string; busy?: boolean }>();
  const ask = async (): Promise<void> => {
    if (!question) return;
    setAnswer({ to: question, busy: true });
    const outcome = await call("findWithJudge", question).then(
      (result) => ({ result: result ?? undefined }),
      (error: Error) => ({ error: error.message }),
    );
    setAnswer((last) => (last?.to === question ? { to: question, ...outcome } : last));
  };
  const current = answer?.to === question ? answer : undefined;
  return { ...current, busy: current?.busy ?? false, ask };
}

export function SearchView({ target }: { target: SearchTarget }): VNode {
  const [selection, setSelection] = useSavedState<Selection>("selection", {});
  // `asked` makes the same words a new question, since the files may have changed.
  const [question, setQuestion] = useSavedState<(Question & { asked: number }) | null>("question", null);
  const [draft, setDraft] = useState(question?.query ?? "");
  const opening = { ...selection, asked: question?.asked };
  const source = useCall("openSource", opening);
  const offline = useCall("findMoments", question);
  const judge = useJudge(question);

  const ask = (query: string, selected = selection): void =>
    setQuestion(query.trim() ? { query: query.trim(), ...selected, asked: Date.now() } : null);
  const select = (change: Selection): void => {
    setSelection({ ...selection, ...change });
    if (question) ask(question.query, { ...selection, ...change });
  };
  const locate = async (scene: string): Promise<void> => {
    const video = await call("locateVideo", { scene });
    if (video) select({ videos: [...new Map(selection.videos).set(scene, video)] });
  };
  const result = judge.result ?? offline.value;
  const error = source.error ?? judge.error ?? (judge.result ? undefined : offline.error);
  const summary = source.value;
  const lacksVideo = summary?.lacksVideo ?? null;
  const unread = summary?.notes ?? [];
  return (
    <main class="search">
      <h1 class="screen-reader-only">Find Moment</h1>
      <search class="search-box">
        <TextField label="Find a moment" value={draft} onInput={setDraft} onEnter={() => ask(draft)} autofocus />
        <Button appearance="primary" onClick={() => ask(draft)}>
          Search
        </Button>
      </search>
      <div class="toolbar search-source">
        <span class="muted">
          {summary && `${summary.name}: ${counted(summary.captions, "caption")}`}
          {summary && summary.scenes > 1 && ` of ${summary.scenes} videos`}
          {summary && summary.subtitles > 0 && `, ${counted(summary.subtitles, "subtitle")}`}
          {source.loading && !summary && "Reading captions"}
        </span>
        {summary && summary.arms.length > 1 && target.source.kind === "run" && (
          <Dropdown
            label="Captions to search"
            value={selection.arm ?? target.source.arm}
            options={summary.arms.map((name) => [name, ARM_NAMES[name]] as const)}
            onChange={(arm) => select({ arm })}
          />
        )}
        <Link onClick={() => call("changeSource", {})}>Change source</Link>
        {lacksVideo !== null && (
          <Link title="Shows its frames, and searches the subtitles beside it" onClick={() => locate(lacksVideo)}>
            Add the video
          </Link>
        )}
        {summary?.hasJudge && question && !judge.result && (
          <Link
            title="Sends the query and the best captions to your model judge"
            onClick={() => judge.busy || judge.ask()}
          >
            {judge.busy ? "Asking the judge" : "Ask the judge"}
          </Link>
        )}
      </div>
      {error && <Notice kind="error">{error}</Notice>}
      {unread.map((note) => (
        <Notice key={note} kind="warning">
          {note}
        </Notice>
      ))}
      {!question && !error && <Examples />}
      {question && !error && !result && <Pending of={offline} />}
      {question && result && !source.error && (judge.result || !offline.error) && (
        <Results result={result} selection={selection} shownNotes={unread} onLocate={locate} />
      )}
    </main>
  );
}
