import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted } from "../../src/score/wording.ts";
import { momentOfHit } from "../../src/search/export/hits.ts";
import { type Hit, type SearchResult, sceneLabel } from "../../src/search/types.ts";
import { useCall } from "../common/hooks.ts";
import { Notice, Section } from "../common/layout.tsx";
import { EvidenceDetail } from "./evidence.tsx";
import { ExportBar } from "./export-bar.tsx";
import { HitList } from "./hit-list.tsx";
import type { Selection } from "./messages.ts";
import { ShownHit } from "./shown-hit.tsx";
import { TraceDetail } from "./trace.tsx";
import { shortRange } from "./wording.ts";

interface Props {
  result: SearchResult;
  selection: Selection;
  /** Those that the view has already. */
  shownNotes: string[];
  onLocate(scene: string): void;
}

export function Results({ result, selection, shownNotes, onLocate }: Props): VNode {
  const [choice, setChoice] = useState<{ among: SearchResult; rank: number }>();
  const top = useRef<HTMLDivElement>(null);
  const { hits } = result;
  const hit = hits[choice?.among === result ? choice.rank : 0];
  const placed = useCall("placeMoment", hit ? momentOfHit(hit) : null);

  const choose = (other: Hit): void => {
    setChoice({ among: result, rank: hits.indexOf(other) });
    top.current?.scrollIntoView({ block: "nearest" });
  };
  const leftOut = result.trace.steps.some(({ name, droppedCount }) => name === "rank" && droppedCount > 0);
  const list = (title: string, match: Hit["match"]): VNode | false => {
    const listed = hits.filter((other) => other.match === match);
    const isCutShort = leftOut && hits.at(-1)?.match === match;
    return (
      listed.some((other) => other !== hits[0]) && (
        <Section title={title} hint={`${isCutShort ? "the best " : ""}${listed.length}`}>
          <HitList hits={listed} shown={hit} onChoose={choose} />
        </Section>
      )
    );
  };
  return (
    <>
      <p class="screen-reader-only" role="status">
        {hit &&
          `${counted(hits.length, "hit")}. Showing a ${hit.match} match in ${sceneLabel(hit)}, ${shortRange(hit)}.`}
      </p>
      {!hit && <Notice>No moment matches. The trace says why each candidate was dropped.</Notice>}
      {result.notes
        .filter((note) => !shownNotes.includes(note))
        .map((note) => (
          <Notice key={note} kind="warning">
            {note}
          </Notice>
        ))}
      <div ref={top}>{hit && <ShownHit hit={hit} placed={placed} onLocate={() => onLocate(hit.scene)} />}</div>
      {list("Full matches", "full")}
      {list("Near matches", "near")}
      {hit && (
        <Section title="Evidence">
          <EvidenceDetail hit={hit} placed={placed.loading ? undefined : placed.value} selection={selection} />
        </Section>
      )}
      <Section title="Trace" hint={`planned by ${result.trace.plannedBy}`}>
        <TraceDetail trace={result.trace} />
      </Section>
      {hit && (
        <Section title="Export">
          <ExportBar key={result.query} hits={hits} shown={hit} title={result.query} />
        </Section>
      )}
    </>
  );
}
