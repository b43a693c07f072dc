import type { ComponentChildren, VNode } from "preact";
import type { Verdict } from "../../src/score/types.ts";
import { capitalised } from "../../src/score/wording.ts";
import { Spinner } from "./controls.tsx";
import { type Loaded, useSavedState } from "./hooks.ts";
import { Icon } from "./icon.tsx";

interface SectionProps {
  title: string;
  /** A summary, shown beside the title. */
  hint?: string;
  open?: boolean;
  children: ComponentChildren;
}

/** A heading that folds. What it holds is drawn only while it is open. */
export function Section({ title, hint, open = false, children }: SectionProps): VNode {
  const [chosen, choose] = useSavedState<boolean | null>(`section ${title}`, null);
  const expanded = chosen ?? open;
  return (
    <section class="section" aria-label={title}>
      <h2>
        <button type="button" class="fold" aria-expanded={expanded} onClick={() => choose(!expanded)}>
          <Icon name="right" />
          <span>{title}</span>
          {hint && <span class="hint">{hint}</span>}
        </button>
      </h2>
      {expanded && <div class="section-body">{children}</div>}
    </section>
  );
}

export function Notice(props: { kind?: "info" | "warning" | "error"; children: ComponentChildren }): VNode {
  const { kind = "info", children } = props;
  return (
    <div class={`notice notice-${kind}`} role={kind === "error" ? "alert" : "status"}>
      <Icon name={kind === "error" ? "worse" : kind} />
      <div>{children}</div>
    </div>
  );
}

/** Stands in for an answer that has not come or has failed. */
export function Pending({ of }: { of: Loaded<unknown> }): VNode {
  if (of.error) return <Notice kind="error">{of.error}</Notice>;
  return (
    <div class="pending">
      <Spinner label="Loading" />
    </div>
  );
}

export function VerdictLabel({ verdict, text = capitalised(verdict) }: { verdict: Verdict; text?: string }): VNode {
  return (
    <span class={`verdict verdict-${verdict}`}>
      <Icon name={verdict} />
      {text}
    </span>
  );
}

interface TableProps {
  label: string;
  /** Columns after the first `textColumns` hold numbers. */
  textColumns?: number;
  head: string[];
  rows: ComponentChildren[][];
}

export function Table({ label, head, rows, textColumns = 1 }: TableProps): VNode {
  const align = (column: number): string | undefined => (column < textColumns ? undefined : "number");
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {head.map((name, column) => (
            <th key={column} scope="col" class={align(column)}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column} class={align(column)}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
