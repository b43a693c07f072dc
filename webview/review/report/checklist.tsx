import type { VNode } from "preact";
import { type ChecklistItem, stateOf } from "../../../src/report/checklist.ts";
import { TITLES } from "../../../src/report/opening.ts";
import { Icon } from "../../common/icon.tsx";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { Bullets } from "../parts.tsx";

const LOOKS = {
  met: { icon: "check", tone: "good" },
  "not met": { icon: "cross", tone: "bad" },
  "not checked": { icon: "info", tone: "muted" },
} as const;

function Item({ item }: { item: ChecklistItem }): VNode {
  const state = stateOf(item);
  const { icon, tone } = LOOKS[state];
  return (
    <li>
      <span class={tone}>
        <Icon name={icon} />
      </span>
      <div>
        {item.title}
        <span class={item.met ? "screen-reader-only" : tone}>: {state}</span>. <span class="muted">{item.note}</span>
        {item.missing.length > 0 && <Bullets items={item.missing} first={3} />}
      </div>
    </li>
  );
}

export function Checklist({ outline }: { outline: Outline }): VNode | null {
  const { checklist } = outline.opening;
  if (checklist.length === 0) return null;
  const hint = (Object.keys(LOOKS) as (keyof typeof LOOKS)[]).flatMap((state) => {
    const count = checklist.filter((item) => stateOf(item) === state).length;
    return count > 0 ? `${count} ${state}` : [];
  });
  return (
    <Section title={TITLES.checklist} hint={hint.join(", ")} open>
      <ul class="checklist">
        {checklist.map((item) => (
          <Item key={item.id} item={item} />
        ))}
      </ul>
    </Section>
  );
}
