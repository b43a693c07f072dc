import type { VNode } from "preact";
import type { ChangedSetting, ChangeSummary, SettingStatus } from "../../../src/change/types.ts";
import { Link } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Icon } from "../../common/icon.tsx";
import { Notice, Section } from "../../common/layout.tsx";
import { Bullets } from "../parts.tsx";

const STATUS_LOOKS = {
  applied: { icon: "check", tone: "muted" },
  ignored: { icon: "check", tone: "muted" },
  attested: { icon: "check", tone: "verdict-inconclusive" },
  unverified: { icon: "inconclusive", tone: "verdict-inconclusive" },
  "not applied": { icon: "warning", tone: "bad" },
} as const satisfies Record<SettingStatus, object>;

export function SettingName({ setting, index }: { setting: ChangedSetting; index: number }): VNode {
  const name = <code>{setting.name}</code>;
  if (!setting.source || !inEditor) return name;
  return (
    <Link title={`${setting.source.file}:${setting.source.line}`} onClick={() => call("openSetting", { index })}>
      {name}
    </Link>
  );
}

function Value({ value }: { value: string | null }): VNode {
  return value ? <code>{value}</code> : <span class="muted">{value === null ? "unset" : "empty"}</span>;
}

function Setting({ setting, index }: { setting: ChangedSetting; index: number }): VNode {
  const { icon, tone } = STATUS_LOOKS[setting.status];
  return (
    <li>
      <SettingName setting={setting} index={index} />
      <span>
        <Value value={setting.ref} /> → <Value value={setting.hyp} />
      </span>
      <details open={setting.status === "not applied"}>
        <summary class={tone}>
          <Icon name={icon} /> {setting.status}
        </summary>
        <span class="muted">{setting.evidence}</span>
      </details>
    </li>
  );
}

export function ChangedSettings({ change }: { change: ChangeSummary | null }): VNode | null {
  if (!change || change.settings.length + change.notes.length + change.notReviewed.length === 0) return null;
  return (
    <Section title="Changed settings" hint={change.profile ?? undefined} open>
      <ul class="settings">
        {change.settings.map((setting, index) => (
          <Setting key={index} setting={setting} index={index} />
        ))}
      </ul>
      {change.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {change.notReviewed.length > 0 && (
        <Notice kind="warning">
          Changed, but not reviewed:
          <Bullets items={change.notReviewed} first={3} />
        </Notice>
      )}
    </Section>
  );
}
