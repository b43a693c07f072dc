import type { VNode } from "preact";
import type { GroupResult } from "../../../src/report/types.ts";
import { Link } from "../../common/controls.tsx";
import { call } from "../../common/host.ts";
import { Section, VerdictLabel } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";

function Group({ group, isShown, running }: { group: GroupResult; isShown: boolean; running: boolean }): VNode {
  const { number, name, verdict, headline, change } = group;
  const title = `${number}. ${name}`;
  const settings = change?.settings.map((setting) => setting.name) ?? [];
  return (
    <li aria-current={isShown}>
      <span title={change?.reaches.join("\n")}>
        {isShown ? title : <Link onClick={() => call("showGroup", { group: number })}>{title}</Link>}
      </span>
      {!running && (
        <span title={headline}>
          <VerdictLabel verdict={verdict} />
        </span>
      )}
      <span class="detail muted">{[...new Set(settings)].join(", ")}</span>
    </li>
  );
}

/** The distinct changes that the profiles and clients get. The rest of the page is about one of them. */
export function Groups({ outline: { groups, group }, running }: { outline: Outline; running: boolean }): VNode | null {
  if (groups.length < 2) return null;
  return (
    <Section title="Groups" hint={`the sections below show group ${group} of ${groups.length}`} open>
      <ul class="settings groups">
        {groups.map((each) => (
          <Group key={each.number} group={each} isShown={each.number === group} running={running} />
        ))}
      </ul>
    </Section>
  );
}
