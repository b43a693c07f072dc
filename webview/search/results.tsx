import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted } from "../../src/score/wording.ts";
import { momentOfHit } from "../../src/search/export/hits.ts";
import type { Hit, SearchResult } from "../../src/search/types.ts";
import { useCall, useSavedState } from "../common/hooks.ts";
import { call } from "../common/host.ts";
import { Notice, Section } from "../common/layout.tsx";
import { EvidenceDetail } from "./evidence.tsx";
import { ExportBar } from "./export-bar.tsx";
import { HitList } from "./hit-list.tsx";
import type { SearchArm } from "./messages.ts";
import { ShownHit } from "./shown-hit.tsx";
import { TraceDetail } from "./trace.tsx";
import { shortRange } from "./wording.ts";

export function Results({ result, arm }: { result: SearchResult; arm?: SearchArm }): VNode {
  const [located, setLocated] = useSavedState<[scene: string, video: string][]>("located videos", []);
  const [choice, setChoice] = useState<{ among: SearchResult; rank: number }>();
  const top = useRef<HTMLDivElement>(null);
  const videos = new Map(located);
  const hits = result.hits.map((hit) => ({ ...hit, video: videos.get(hit.scene) ?? hit.video }));
  const hit = hits[choice?.among === result ? choice.rank : 0];
  const placed = useCall("placeMoment", hit ? momentOfHit(hit) : null);

  const choose = (other: Hit): void => {
    setChoice({ among: result, rank: hits.indexOf(other) });
    top.current?.scrollIntoView({ block: "nearest" });
  };
  const locate = async (scene: string): Promise<void> => {
    const video = await call("locateVideo", { scene });
    if (video) setLocated([...videos.set(scene, video)]);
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
        {hit && `${counted(hits.length, "hit")}. Showing a ${hit.match} match in ${hit.scene}, ${shortRange(hit)}.`}
      </p>
      {!hit && <Notice>No moment matches. The trace says why each candidate was dropped.</Notice>}
      {result.notes.map((note) => (
        <Notice key={note} kind="warning">
          {note}
        </Notice>
      ))}
      <div ref={top}>{hit && <ShownHit hit={hit} placed={placed} onLocate={() => locate(hit.scene)} />}</div>
      {list("Full matches", "full")}
      {list("Near matches", "near")}
      {hit && (
        <Section title="Evidence">
          <EvidenceDetail hit={hit} placed={placed.loading ? undefined : placed.value} arm={arm} />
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
