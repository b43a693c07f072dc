import type { VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { answerRows, describeCaught } from "../../../src/report/answer-tables.ts";
import { FEW_SCENES, summariseScenes, worstFirst } from "../../../src/report/worst-scenes.ts";
import type { AnswerSummary } from "../../../src/score/answers.ts";
import { useCall } from "../../common/hooks.ts";
import { Section, Table } from "../../common/layout.tsx";
import type { Outline, SceneOutline } from "../messages.ts";
import { unpackMark } from "../outline.ts";
import { Navigation, PlaceLink, Shortened } from "../parts.tsx";
import { AlertLegend, AlertRows, ArmNames, ROW_HEIGHT } from "../scene/alert-rows.tsx";
import { layOut, markAt, Skipped, WIDTH } from "../scene/strip.tsx";

function SceneAlerts({ scene: { name, answers, sample } }: { scene: SceneOutline }): VNode {
  const go = useContext(Navigation);
  const packed = useCall("chunkMarks", { scene: name }).value;
  const marks = useMemo(() => packed?.map(unpackMark) ?? [], [packed]);
  const { places, skipped } = useMemo(() => layOut(marks, sample), [marks, sample]);
  const summary = answers ? describeCaught(answers) : "Not answers";
  return (
    <li>
      <p class="toolbar">
        <PlaceLink place={{ scene: name }}>{name}</PlaceLink>
        <span class="muted">{summary}</span>
      </p>
      <div class="alert-strip">
        <ArmNames />
        <svg
          role="img"
          aria-label={`Alerts along ${name}`}
          viewBox={`0 0 ${WIDTH} ${2 * ROW_HEIGHT}`}
          preserveAspectRatio="none"
          onPointerDown={(event) => go({ scene: name, chunk: markAt(event, marks, places)?.id })}
        >
          <AlertRows marks={marks} places={places} />
          <Skipped places={skipped} top={0} height={2 * ROW_HEIGHT} />
        </svg>
      </div>
    </li>
  );
}

/** The answers task's figures, and a strip of each scene's alerts, worst first. */
export function Alerts({ outline, answers }: { outline: Outline; answers: AnswerSummary }): VNode {
  const [head = [], ...rows] = answerRows(answers);
  return (
    <Section title="Alerts" hint={describeCaught(answers)} open>
      <Shortened items={worstFirst(outline.scenes)} first={FEW_SCENES}>
        {(shown) => (
          <ul class="scene-alerts">
            {shown.map((scene) => (
              <SceneAlerts key={scene.name} scene={scene} />
            ))}
          </ul>
        )}
      </Shortened>
      {outline.scenes.length > FEW_SCENES && <p class="muted">{summariseScenes(outline)}</p>}
      <p class="footnote">
        <AlertLegend />
      </p>
      <Table label="Alerts" head={head} rows={rows} />
    </Section>
  );
}
