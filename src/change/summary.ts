// The change as it may be shown and stored.
import { redact, showValue } from "../platform/secrets.ts";
import type { Difference } from "./differences.ts";
import type { ChangedSetting, ChangeSummary, UnreadEdit } from "./types.ts";
import type { Suspicion } from "./unread-edits.ts";
import { settingIn } from "./untested.ts";
import { describeSource } from "./variables.ts";

export function emptySummary(): ChangeSummary {
  const lists = { reaches: [], leftOut: [], settings: [], unread: [], files: [], notReviewed: [], notes: [] };
  return { repository: null, baseCommit: null, profile: null, client: null, ...lists };
}

export function toSetting(
  { name, kind, serverName, ref, hyp, source, obstacle }: Difference,
  attest: string[],
): ChangedSetting {
  const names = [name, serverName ?? name];
  const show = (value: string | null): string | null => value && showValue(names, value);
  const setting = { name, kind, serverName, ref: show(ref), hyp: show(hyp), source };
  if (obstacle) return { ...setting, status: "not applied", evidence: redact(obstacle) };
  return names.some((known) => attest.includes(known))
    ? { ...setting, status: "attested", evidence: "The reviewer vouches that it reached the server." }
    : { ...setting, status: "unverified", evidence: "not yet seen at the server" };
}

/** One entry for an edit that several profiles make, or get, alike. */
export function mergeSettings(settings: ChangedSetting[]): ChangedSetting[] {
  const merged = new Map<string, ChangedSetting>();
  for (const setting of settings) {
    const { name, serverName, ref, hyp, status } = setting;
    const key = JSON.stringify([name, serverName, ref, hyp, status]);
    const first = merged.get(key) ?? setting;
    const sources = [first, setting].flatMap(({ source, alsoAt = [] }) => [...(source ? [source] : []), ...alsoAt]);
    const [source = null, ...alsoAt] = new Map(sources.map((place) => [describeSource(place), place])).values();
    merged.set(key, { ...first, source, ...(alsoAt.length > 0 && { alsoAt }) });
  }
  return [...merged.values()];
}

export function toUnread(suspicions: Suspicion[], attest: string[]): UnreadEdit[] {
  const edits = suspicions.map((suspicion): UnreadEdit => {
    const { source, cause } = suspicion;
    const guess = settingIn(suspicion);
    const set = guess && showValue([guess.name], guess.hyp) === guess.hyp ? `${guess.name}=${guess.hyp}` : null;
    return {
      source,
      cause,
      set,
      attested: [source.file, describeSource(source)].some((name) => attest.includes(name)),
    };
  });
  return [...new Map(edits.map((edit) => [describeSource(edit.source), edit])).values()];
}

/** What a group is called: the profile and the client that stand for it. */
export function groupName({ profile, client, reaches }: ChangeSummary): string {
  const others = reaches.length > 1 ? ` and ${reaches.length - 1} more` : "";
  return [profile && profile + others, client ?? (profile ? null : "plain request")].filter(Boolean).join(", ");
}

/** The summary of several groups of one change. */
export function wholeSummary([first, ...others]: [ChangeSummary, ...ChangeSummary[]]): ChangeSummary {
  if (others.length === 0) return first;
  const all = [first, ...others];
  return {
    ...first,
    profile: null,
    client: null,
    question: undefined,
    reaches: [...new Set(all.flatMap(({ reaches }) => reaches))],
    settings: mergeSettings(all.flatMap(({ settings }) => settings)),
    notes: [...new Set(all.flatMap(({ notes }) => notes))],
  };
}
