import type { VNode } from "preact";
import { useContext, useLayoutEffect, useMemo } from "preact/hooks";
import { formatSpan } from "../../../src/captions/times.ts";
import { sum } from "../../../src/platform/arithmetic.ts";
import { describeCaught } from "../../../src/report/answer-tables.ts";
import { leadOf } from "../../../src/report/lead.ts";
import { capitalised, counted, fixed, formatInterval } from "../../../src/score/wording.ts";
import { Button, Dropdown, Link } from "../../common/controls.tsx";
import { useCall, useSavedState } from "../../common/hooks.ts";
import { inEditor } from "../../common/host.ts";
import { Icon } from "../../common/icon.tsx";
import { Notice, Pending, Section, Table } from "../../common/layout.tsx";
import type { ChunkMark, Outline, Place, SceneOutline } from "../messages.ts";
import { unpackMark } from "../outline.ts";
import { Delta, Navigation, Shortened } from "../parts.tsx";
import { arranged, deltaOf, FILTER_NAMES, type Filter, filterName, type Order, passes } from "./chunk-order.ts";
import { ChunkPage } from "./chunk-page.tsx";
import { Strip } from "./strip.tsx";

const STEPS: Record<string, number> = { ArrowLeft: -1, k: -1, ArrowRight: 1, j: 1, Home: -Infinity, End: Infinity };
/** These chunks around the selected one are fetched with it, so that a step waits for nothing. */
const NEIGHBOURS = [1, -1, 2, -2];

function useKeys(step: (by: number) => void, back: () => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      // A dropdown keeps the focus once it has been used, and ↑ and ↓ are enough to work it.
      const owners = event.key === "Home" || event.key === "End" ? "select, input" : "input";
      const hasOwnKeys = event.target instanceof Element && event.target.closest(owners);
      if (hasOwnKeys || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      const by = STEPS[event.key];
      if (by) step(by);
      else if (event.key === "Escape") back();
      else return;
      event.preventDefault();
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });
}

function SceneHeader({ outline, scene }: { outline: Outline; scene: SceneOutline }): VNode {
  const go = useContext(Navigation);
  const { traced, betweenFrames } = scene.lostEvents;
  const [lead, { sample }] = [leadOf(scene), scene];
  const skipped = sum(sample?.skipped.map(({ start, end }) => end - start) ?? []);
  return (
    <header>
      <nav class="toolbar" aria-label="Run">
        <Link title="Back to the report (Escape)" onClick={() => go()}>
          {outline.name}
        </Link>
        <Icon name="right" />
        <h1>{scene.name}</h1>
      </nav>
      <p class="muted">
        {scene.answers ? (
          capitalised(describeCaught(scene.answers))
        ) : (
          <>
            {capitalised(lead.figure)} <Delta value={lead.delta} floor={outline.thresholds.noiseFloor} />
          </>
        )}
        {lead.interval && ` (95% interval ${formatInterval(lead.interval)})`}.
        {sample && ` ${Math.round(sample.seconds - skipped)} of its ${Math.round(sample.seconds)} s were captured.`}
        {traced > 0 && ` ${betweenFrames} of ${counted(traced, "lost event")} fell between frames.`}
      </p>
    </header>
  );
}

function ChunkTable({
  marks,
  floor,
  repeats,
  onSelect,
}: {
  marks: ChunkMark[];
  floor: number;
  repeats: number;
  onSelect(id: number): void;
}): VNode {
  const show = (id: number): void => {
    onSelect(id);
    scrollTo(0, 0);
  };
  const ofAnswers = marks.some(({ alerts }) => alerts);
  const row = (mark: ChunkMark): (string | VNode)[] => [
    <Link key="chunk" onClick={() => show(mark.id)}>
      {mark.window ? formatSpan(mark.window) : `Chunk ${mark.id}`}
    </Link>,
    mark.flags.flatMap((flag) => (flag === "frames" ? [] : filterName(flag, ofAnswers))).join(", "),
    ...(mark.alerts
      ? [mark.alerts.ref, mark.alerts.hyp]
      : [fixed(mark.ref, 3), fixed(mark.hyp, 3), <Delta key="delta" value={deltaOf(mark)} floor={floor} />]),
  ];
  const head = ["Chunk", "Findings", "REF", "HYP", ...(ofAnswers ? [] : ["Delta"])];
  return (
    <Section
      title="Chunks"
      hint={repeats > 1 && !ofAnswers ? `${marks.length}, each the mean of ${repeats} repeats` : String(marks.length)}
    >
      <Shortened items={marks} first={60}>
        {(shown) => <Table label="Chunks" textColumns={ofAnswers ? 4 : 2} head={head} rows={shown.map(row)} />}
      </Shortened>
    </Section>
  );
}

export function ScenePage({ outline, scene, place }: { outline: Outline; scene: SceneOutline; place: Place }): VNode {
  const go = useContext(Navigation);
  const loaded = useCall("chunkMarks", { scene: scene.name });
  const marks = useMemo(() => loaded.value?.map(unpackMark) ?? [], [loaded.value]);
  const [order, setOrder] = useSavedState<Order>("order", "worst");
  const [wanted, setFilter] = useSavedState<Filter>(`filter ${scene.name}`, "all");
  const filters = useMemo(() => {
    const all = Object.keys(FILTER_NAMES) as Filter[];
    const counts = all.map((name) => [name, marks.filter((mark) => passes(mark, name)).length] as const);
    return counts.flatMap(([name, count]) =>
      count > 0 || (name === wanted && marks.length > 0)
        ? [[name, `${filterName(name, scene.answers !== null)} (${count})`] as const]
        : [],
    );
  }, [marks, wanted]);
  const filter = filters.some(([name]) => name === wanted) ? wanted : "all";
  // A decision changes a chunk's score and flags. The list keeps its order, so the reviewer keeps their place.
  const listed = useMemo(() => arranged(marks, order, filter).map(({ id }) => id), [marks.length, order, wanted]);
  const shown = useMemo(() => {
    const byId = new Map(marks.map((mark) => [mark.id, mark]));
    return listed.flatMap((id) => byId.get(id) ?? []);
  }, [marks, listed]);

  const id = place.chunk ?? shown[0]?.id;
  const repeat = place.repeat ?? 1;
  const position = shown.findIndex((mark) => mark.id === id);
  const select = (chunk?: number): void => go({ ...place, chunk });
  const step = (by: number): void => select(shown[Math.max(0, Math.min(shown.length - 1, position + by))]?.id ?? id);
  useKeys(step, go);
  useLayoutEffect(() => {
    if (place.chunk !== id) select(id);
  });

  const ids = id === undefined ? null : [id, ...NEIGHBOURS.flatMap((by) => shown[position + by]?.id ?? [])];
  const details = useCall("chunkDetails", ids && { scene: scene.name, ids, repeat });
  const detail = details.value?.find((chunk) => chunk.id === id && chunk.repeat === repeat);
  const repeats = Array.from(
    { length: outline.repeats },
    (_, index) => [`${index + 1}`, `Repeat ${index + 1}`] as const,
  );
  const rearrange =
    <Value,>(set: (value: Value) => void) =>
    (value: Value): void => {
      set(value);
      select(undefined);
    };

  return (
    <div class="scene">
      <SceneHeader outline={outline} scene={scene} />
      {marks.length > 0 && (
        <>
          <Strip
            marks={marks}
            sample={scene.sample}
            shown={shown}
            selected={id}
            position={position}
            onSelect={select}
          />
          <div class="toolbar stepper">
            <Button appearance="icon" label="Previous chunk (←)" onClick={() => step(-1)}>
              <Icon name="left" />
            </Button>
            <span class="position">
              {position < 0 ? "–" : position + 1} of {shown.length}
            </span>
            <Button appearance="icon" label="Next chunk (→)" onClick={() => step(1)}>
              <Icon name="right" />
            </Button>
            <Dropdown<Order>
              label="Order"
              value={order}
              options={[
                ["worst", "Worst first"],
                ["time", "In time order"],
              ]}
              onChange={rearrange(setOrder)}
            />
            <Dropdown label="Filter" value={filter} options={filters} onChange={rearrange(setFilter)} />
            {repeats.length > 1 && (
              <Dropdown
                label="Repeat"
                value={`${repeat}`}
                options={repeats}
                onChange={(k) => go({ ...place, repeat: Number(k) })}
              />
            )}
          </div>
        </>
      )}
      {detail ? (
        <ChunkPage outline={outline} video={scene.video} detail={detail} mark={marks.find((mark) => mark.id === id)} />
      ) : !loaded.value || details.loading || details.error ? (
        <Pending of={loaded.value ? details : loaded} />
      ) : (
        <Notice>
          {id === undefined
            ? "This scene has no scored chunks to show."
            : `The captions of chunk ${id} are not in this ${inEditor ? "results folder" : "file"}.`}
        </Notice>
      )}
      {marks.length > 0 && (
        <ChunkTable onSelect={select} marks={shown} repeats={outline.repeats} floor={outline.thresholds.noiseFloor} />
      )}
    </div>
  );
}
