// Whether a changed setting has any effect on a vision server.
import { ARMS, type ArmName } from "../../captions/types.ts";
import { chunking } from "../../capture/settings.ts";
import {
  applied,
  differ,
  type Evidence,
  type Finding,
  inBoth,
  notApplied,
  type Pair,
  unverified,
} from "../../capture/status/evidence.ts";
import { fullChunkCounts } from "../../capture/status/frames.ts";
import type { ChangedSetting } from "../../change/types.ts";
import {
  type Asking,
  CHUNK_FIELDS,
  COUNT_SETTINGS,
  frameCount,
  SIZE_SETTINGS,
  sizeLimits,
  systemPrompt,
  TEXT_SETTINGS,
  UNSENT_FIELDS,
} from "./asking.ts";

const CHANCE_FIELDS = ["top_p", "top_k", "seed"];
/** A server may pass over any other field in silence. */
const STANDARD_FIELDS = ["temperature", "top_p", "seed", "max_tokens", "stop", "frequency_penalty", "presence_penalty"];
const OWN_SETTINGS = [...COUNT_SETTINGS, ...SIZE_SETTINGS, ...TEXT_SETTINGS, ...CHUNK_FIELDS];
/** Stands in for a chunk that is the whole video. */
const SOME_SECONDS = 60;

type Arms = Record<ArmName, Asking>;

/** Whether either arm would be asked differently with the other's value of this one setting. */
function alters({ kind, serverName }: ChangedSetting, arms: Arms, read: (asking: Asking) => unknown): boolean {
  const [part, name] = [kind === "env" ? "env" : "request", serverName ?? ""] as const;
  return ARMS.some((arm) => {
    const [own, other] = [arms[arm], arms[arm === "ref" ? "hyp" : "ref"]];
    return differ({ ref: own, hyp: { ...own, [part]: { ...own[part], [name]: other[part][name] } } }, read);
  });
}

/** What is known before any call. Null leaves the setting as it is. */
export function plannedStatus(
  setting: ChangedSetting,
  arms: Arms,
  servers: { isOne: boolean; listed: string[] },
): Finding | null {
  const name = setting.serverName ?? setting.name;
  const seconds = chunking(arms.ref.request).length || SOME_SECONDS;
  const count = (asking: Asking): number => frameCount(asking, seconds);
  if (COUNT_SETTINGS.includes(name) && !alters(setting, arms, count)) {
    const cause = `A chunk of ${seconds} s has ${count(arms.hyp)} frames with either value.`;
    return notApplied(`${cause} If it matters for longer clips, set chunk_duration to their length.`);
  }
  const read = SIZE_SETTINGS.includes(name) ? sizeLimits : name === "VLM_SYSTEM_PROMPT" ? systemPrompt : null;
  if (read && !alters(setting, arms, read)) return notApplied("A request field overrides it in both arms.");
  if (OWN_SETTINGS.includes(name)) return null;
  if (setting.kind !== "request") return servers.isOne ? notApplied("Both arms use the same running server.") : null;
  if (!differ(arms, ({ request }) => request[name])) return notApplied("Both arms' requests carry the same value.");
  if (UNSENT_FIELDS.includes(name)) return notApplied("A vision server is sent pictures, to which it does not apply.");
  if (CHANCE_FIELDS.includes(name) && inBoth(arms, ({ request }) => request.temperature === 0)) {
    return notApplied("It has no effect at temperature 0. Set the request's temperature to test it.");
  }
  const unlisted = name === "model" && !servers.listed.includes(String(arms.hyp.request.model));
  return unlisted ? notApplied("The server does not list that model, and may answer with another.") : null;
}

/** What a captured pair shows of a setting that the plan let through. */
export function capturedStatus({ kind, serverName }: ChangedSetting, pair: Pair): Finding {
  const name = serverName ?? "";
  const shown = (read: (side: Evidence) => string, unit: string, ifEqual: string): Finding =>
    differ(pair, read)
      ? applied(`The arms were sent ${ARMS.map((arm) => read(pair[arm])).join(" and ")} ${unit}.`)
      : unverified(`Both arms were sent ${read(pair.ref)} ${unit}: ${ifEqual}.`);
  if (COUNT_SETTINGS.includes(name)) {
    return shown((side) => String(Math.max(...fullChunkCounts(side))), "frames a chunk", "the footage has no more");
  }
  if (SIZE_SETTINGS.includes(name)) {
    const size = ({ capture: { frameSize } }: Evidence): string => `${frameSize?.width}×${frameSize?.height}`;
    return shown(size, "pixels a frame", "frames keep their shape and are never enlarged");
  }
  if ([...OWN_SETTINGS, ...STANDARD_FIELDS, "model"].includes(name)) return applied("Sent in the request.");
  return unverified(
    kind === "env"
      ? "The server's environment cannot be seen."
      : "Sent in the request, but not every server acts on it.",
  );
}
