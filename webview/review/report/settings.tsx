import type { VNode } from "preact";
import type { ChangedSetting, ChangeSummary, SettingStatus, Source, UnreadEdit } from "../../../src/change/types.ts";
import { describeSource } from "../../../src/change/variables.ts";
import { capitalised } from "../../../src/score/wording.ts";
import { Link } from "../../common/controls.tsx";
import { call, inEditor } from "../../common/host.ts";
import { Icon } from "../../common/icon.tsx";
import { Notice, Section } from "../../common/layout.tsx";
import { Bullets, Shortened } from "../parts.tsx";

const STATUS_LOOKS = {
  applied: { icon: "check", tone: "muted" },
  ignored: { icon: "check", tone: "muted" },
  attested: { icon: "check", tone: "verdict-inconclusive" },
  unverified: { icon: "inconclusive", tone: "verdict-inconclusive" },
  "not applied": { icon: "warning", tone: "bad" },
} as const satisfies Record<SettingStatus, object>;

export function SourceLink({ source, text }: { source: Source | null; text: string }): VNode {
  if (!source || !inEditor) return <code>{text}</code>;
  return (
    <Link title={describeSource(source)} onClick={() => call("openConfigLine", source)}>
      <code>{text}</code>
    </Link>
  );
}

export function SettingName({ setting }: { setting: ChangedSetting }): VNode {
  return <SourceLink source={setting.source} text={setting.name} />;
}

function Attest({ name }: { name: string }): VNode {
  return (
    <Link title={`Vouch for ${name}`} onClick={() => call("attest", { name })}>
      Attest…
    </Link>
  );
}

function Value({ value }: { value: string | null }): VNode {
  return value ? <code>{value}</code> : <span class="muted">{value === null ? "unset" : "empty"}</span>;
}

function Setting({ setting, canAct }: { setting: ChangedSetting; canAct: boolean }): VNode {
  const { icon, tone } = STATUS_LOOKS[setting.status];
  return (
    <li>
      <SettingName setting={setting} />
      <span>
        <Value value={setting.ref} /> → <Value value={setting.hyp} />
      </span>
      <details open={setting.status === "not applied"}>
        <summary class={tone}>
          <Icon name={icon} /> {setting.status}
        </summary>
        <span class="muted">{setting.evidence}</span>
      </details>
      {canAct && setting.status === "unverified" && <Attest name={setting.name} />}
    </li>
  );
}

function Unread({ edit: { source, cause, set, attested }, canAct }: { edit: UnreadEdit; canAct: boolean }): VNode {
  const { icon, tone } = STATUS_LOOKS[attested ? "attested" : "unverified"];
  return (
    <li>
      <SourceLink source={source} text={describeSource(source)} />
      <span class={tone}>
        <Icon name={icon} /> {attested ? "attested" : "not tested"}
      </span>
      <span class="detail muted">{capitalised(cause)}</span>
      {canAct && !attested && set && (
        <Link title={`Review again with ${set}`} onClick={() => call("reviewAgain", { set })}>
          Test it…
        </Link>
      )}
      {canAct && !attested && <Attest name={describeSource(source)} />}
    </li>
  );
}

interface ChangeProps {
  change: ChangeSummary | null;
  /** The run is at rest and is about the files as they are now. */
  canAct: boolean;
}

export function UnreadEdits({ change, canAct }: ChangeProps): VNode | null {
  if (!change?.unread.length) return null;
  return (
    <Section title="Edits that could not be read" hint={String(change.unread.length)} open>
      <Shortened items={change.unread} first={5}>
        {(shown) => (
          <ul class="settings">
            {shown.map((edit, index) => (
              <Unread key={index} edit={edit} canAct={canAct} />
            ))}
          </ul>
        )}
      </Shortened>
    </Section>
  );
}

export function ChangedSettings({ change, canAct }: ChangeProps): VNode | null {
  if (!change || [change.settings, change.notes, change.notReviewed, change.leftOut].flat().length === 0) return null;
  return (
    <Section
      title="Changed settings"
      hint={change.settings.length > 0 ? [change.profile, change.client].filter(Boolean).join(", ") : undefined}
      open
    >
      <ul class="settings">
        {change.settings.map((setting, index) => (
          <Setting key={index} setting={setting} canAct={canAct} />
        ))}
      </ul>
      {change.reaches.length > 1 && <p class="footnote">The same change reaches {change.reaches.join(", ")}.</p>}
      {change.leftOut.length > 0 && (
        <Notice kind="warning">
          The verdict does not cover these changed profiles, which were left out:
          <Bullets items={change.leftOut} first={3} />
        </Notice>
      )}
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
