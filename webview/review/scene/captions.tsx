import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { inWords } from "../../../src/captions/labels.ts";
import type { Source } from "../../../src/captions/pairing.ts";
import { formatSpan } from "../../../src/captions/times.ts";
import { ARMS, type ArmName } from "../../../src/captions/types.ts";
import type { Item } from "../../../src/judge/judgement.ts";
import type { ChunkDetail } from "../../../src/report/detail-types.ts";
import { Link } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Icon } from "../../common/icon.tsx";
import { alignItems, type Cell } from "./alignment.ts";

const SECTIONS = {
  criticalEvents: "Critical events",
  events: "Events",
  entities: "Entities",
  interactions: "Interactions",
};
type SectionName = keyof typeof SECTIONS;

const MARKS = { matched: ["check", "Matched"], missed: ["cross", "Missed"], invented: ["plus", "Not in GT"] } as const;
const FIRST_CHARACTERS = 6000;

type Props = { detail: ChunkDetail; sources: readonly Source[] };

function ItemText({ item }: { item: Item }): VNode {
  return (
    <>
      {item.label}
      {item.time && <span class="when"> {formatSpan(item.time)}</span>}
    </>
  );
}

function ItemCell({
  cell,
  isOverruled,
  onOverrule,
}: {
  cell: Cell;
  isOverruled: boolean;
  onOverrule?: () => void;
}): VNode {
  const [icon, word] = MARKS[cell.outcome];
  return (
    <div class={`item ${cell.outcome}`}>
      <Icon name={icon} />
      <span>
        <b class={cell.outcome === "matched" ? "screen-reader-only" : undefined}>{word}: </b>
        <ItemText item={cell.item} />
        {isOverruled && <span class="overruled">overruled</span>}
      </span>
      {onOverrule && (
        <button type="button" title="Overrule…" aria-label={`Overrule: ${cell.item.label}`} onClick={onOverrule}>
          <Icon name="edit" />
        </button>
      )}
    </div>
  );
}

function Group({ title, columns, children }: { title: string; columns: number; children: ComponentChildren }): VNode {
  return (
    <tbody>
      <tr>
        <th scope="rowgroup" colSpan={columns}>
          {title}
        </th>
      </tr>
      {children}
    </tbody>
  );
}

function Row(props: { sources: readonly Source[]; differs?: boolean; cell(source: Source): ComponentChildren }): VNode {
  return (
    <tr class={props.differs ? "differs" : undefined}>
      {props.sources.map((source) => (
        <td key={source} class={source}>
          {props.cell(source)}
        </td>
      ))}
    </tr>
  );
}

function Items({ detail, sources, section }: Props & { section: SectionName }): VNode | null {
  const rows = alignItems({ ref: detail.ref[section], hyp: detail.hyp[section] });
  if (rows.length === 0) return null;
  const { scene, id, repeat } = detail;
  const overrule = (arm: ArmName, { truth, candidate }: Cell): (() => void) | undefined => {
    const matching = detail[arm][section];
    if (!inEditor || section === "interactions" || !matching.truth.length || !matching.candidate.length) return;
    return () => call("overrule", { scene, id, repeat, arm, section, truth, candidate });
  };
  const isOverruled = (arm: ArmName, { truth, candidate }: Cell): boolean =>
    detail.reviewerNotes.some(
      (note) =>
        note.kind === "overrule" &&
        note.arm === arm &&
        note.section === section &&
        (note.truth === truth || note.candidate === candidate),
    );
  return (
    <Group title={SECTIONS[section]} columns={sources.length}>
      {rows.map((row, index) => (
        <Row
          key={index}
          sources={sources}
          differs={row.ref?.outcome !== row.hyp?.outcome}
          cell={(source) => {
            if (source === "gt") return row.gt && <ItemText item={row.gt} />;
            const cell = row[source];
            return (
              cell && (
                <ItemCell cell={cell} isOverruled={isOverruled(source, cell)} onOverrule={overrule(source, cell)} />
              )
            );
          }}
        />
      ))}
    </Group>
  );
}

function SceneFields({ detail, sources }: Props): VNode | null {
  const fields = (source: Source): Map<string, string> => new Map(Object.entries(detail[source].caption.scene));
  const names = [...new Set(sources.flatMap((source) => [...fields(source).keys()]))];
  if (names.length === 0) return null;
  return (
    <Group title="Scene" columns={sources.length}>
      {names.map((name) => (
        <Row
          key={name}
          sources={sources}
          differs={fields("ref").get(name) !== fields("hyp").get(name)}
          cell={(source) =>
            fields(source).has(name) && (
              <>
                <span class="muted">{inWords(name)}:</span> {fields(source).get(name)}
              </>
            )
          }
        />
      ))}
    </Group>
  );
}

function LongText({ text }: { text: string }): VNode {
  const [whole, showWhole] = useState(false);
  if (text.trim() === "") return <span class="muted">Empty</span>;
  return (
    <div class="text">
      {whole ? text : text.slice(0, FIRST_CHARACTERS)}
      {!whole && text.length > FIRST_CHARACTERS && <Link onClick={() => showWhole(true)}>… Show all</Link>}
    </div>
  );
}

function Columns({ label, detail, sources, children }: Props & { label: string; children: ComponentChildren }): VNode {
  const names = { gt: "ground truth", ref: "without the change", hyp: "with the change" };
  return (
    <table class="captions" aria-label={label}>
      <thead>
        <tr>
          {sources.map((source) => (
            <th key={source} scope="col">
              <b>{source.toUpperCase()}</b> {names[source]}
              {source !== "gt" && detail.task === "captions" && detail[source].collapse && (
                <b class="bad"> Collapsed: {detail[source].collapse}</b>
              )}
            </th>
          ))}
        </tr>
      </thead>
      {children}
    </table>
  );
}

export function sourcesOf(withGt: boolean): readonly Source[] {
  return withGt ? ["gt", ...ARMS] : ARMS;
}

export function FullText({ detail, sources }: Props): VNode {
  return (
    <Columns label="Captions as written" detail={detail} sources={sources}>
      <tbody>
        <Row sources={sources} cell={(source) => <LongText key={detail.id} text={detail[source].text} />} />
      </tbody>
    </Columns>
  );
}

/** Both replies to a question as they were written, and what RT-VLM does with each. */
function Replies(props: Props): VNode {
  const { detail, sources } = props;
  return (
    <Columns label="Replies" {...props}>
      <tbody>
        <Row sources={sources} cell={(source) => <LongText key={detail.id} text={detail[source].text} />} />
      </tbody>
      <Group title="Outcome" columns={sources.length}>
        <Row
          sources={sources}
          differs={detail.ref.reason !== detail.hyp.reason}
          cell={(source) => source !== "gt" && detail[source].reason}
        />
      </Group>
    </Columns>
  );
}

/** REF and HYP side by side, aligned by section and item. Prose comes first as it was written. */
export function Captions(props: Props): VNode {
  const { detail, sources } = props;
  if (detail.task === "answers") return <Replies {...props} />;
  const hasProse = ARMS.some((arm) => detail[arm].caption.form === "prose");
  return (
    <Columns label="Captions" {...props}>
      {hasProse && (
        <tbody>
          <Row sources={sources} cell={(source) => <LongText key={detail.id} text={detail[source].caption.text} />} />
        </tbody>
      )}
      {(Object.keys(SECTIONS) as SectionName[]).map((section) => (
        <Items key={section} section={section} {...props} />
      ))}
      <Group title="The judge's reason" columns={sources.length}>
        <Row sources={sources} cell={(source) => source !== "gt" && detail[source].reason} />
      </Group>
      <SceneFields {...props} />
    </Columns>
  );
}
