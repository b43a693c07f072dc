import type { ArmName } from "../captions/types.ts";
import { FRAMES_FIELD, MASKING_FIELD } from "../change/names.ts";
import type { ChangedSetting } from "../change/types.ts";
import type { RequestFields } from "./settings.ts";
import { environmentFinding, ignoredFinding } from "./status/environment.ts";
import {
  applied,
  differ,
  type Finding,
  ignored,
  inBoth,
  notApplied,
  type Pair,
  unverified,
} from "./status/evidence.ts";
import { framesFinding, SAME_FRAME_COUNTS } from "./status/frames.ts";
import { modelFinding } from "./status/model.ts";
import { samplingFinding } from "./status/sampling.ts";
import { selectorFinding } from "./status/selector.ts";
import { tokensFinding } from "./status/tokens.ts";
import { OTHER_CONCERNS, plainName } from "./status/variables.ts";

export type { Evidence } from "./status/evidence.ts";

const MASKED_BY: Record<string, string> = { ...MASKING_FIELD, VLLM_DEFAULT_TOP_K: "top_k" };
/** The server cannot tell this top_k from none, so its variable replaces it. */
const USUAL_TOP_K = 20;
/** Accepted by every release, but not acted on by all. */
const DOUBTFUL_FIELDS = ["media_io_kwargs", "response_format"];

/** Why the requests alone keep a setting from having any effect. Known before a server starts. */
export function maskedBy(setting: ChangedSetting, requests: Record<ArmName, RequestFields>): Finding | null {
  const name = plainName(setting.serverName ?? setting.name);
  const field = MASKED_BY[name];
  if (field && inBoth(requests, (request) => request[field] && (field !== "top_k" || request[field] !== USUAL_TOP_K))) {
    return notApplied(`Both arms' requests set ${field}, which overrides it. Remove that field to test it.`);
  }
  if (setting.kind === "env") return null;
  if (!differ(requests, (request) => request[name])) return notApplied("Both arms' requests carry the same value.");
  if (name === "use_fps_for_chunking" && inBoth(requests, (request) => !request[FRAMES_FIELD])) {
    return notApplied(`The server ignores it unless the request also sets ${FRAMES_FIELD}.`);
  }
  return null;
}

function sizeFinding(name: string, pair: Pair): Finding | null {
  const sides = ["vlm_input_width", "vlm_input_height"];
  const lacksSide = inBoth(pair, ({ request, server: { env } }) =>
    sides.some((side) => env && !request[side] && !env[side.toUpperCase()]),
  );
  return sides.includes(name.toLowerCase()) && lacksSide
    ? notApplied("The server ignores a frame size unless both width and height are set.")
    : null;
}

function deliveryFinding(setting: ChangedSetting, written: string, pair: Pair): Finding | null {
  if (setting.kind === "env") return environmentFinding(plainName(written), written, pair);
  return DOUBTFUL_FIELDS.includes(written) ? null : applied("Sent in the request.");
}

/** A setting is applied only if some evidence agrees with both of its values, and none disagrees with either. */
function findStatus(setting: ChangedSetting, written: string, pair: Pair): Finding {
  const name = plainName(written);
  const concern = Object.keys(OTHER_CONCERNS).find((about) => OTHER_CONCERNS[about]?.test(name));
  if (concern) return ignored(`It concerns ${concern}, and the server ignores it when it captions a file.`);
  const masked = maskedBy(setting, { ref: pair.ref.request, hyp: pair.hyp.request });
  const delivery = deliveryFinding(setting, written, pair);
  const settled = masked ?? (delivery?.status === "not applied" ? delivery : ignoredFinding(name, pair));
  if (settled) return settled;
  const checks = [samplingFinding, sizeFinding, selectorFinding, framesFinding, modelFinding, tokensFinding];
  const findings = [...checks.map((check) => check(name, pair)), delivery];
  const first = (status: Finding["status"]): Finding | null | undefined =>
    findings.find((found) => found?.status === status);
  const noSign =
    setting.kind === "env"
      ? "The server's environment cannot be seen, and its replies do not show both values."
      : "Sent in the request, but not every release acts on it.";
  return first("not applied") ?? first("unverified") ?? first("ignored") ?? first("applied") ?? unverified(noSign);
}

/** Settles a setting's status with one more pair. */
export function settleStatus(setting: ChangedSetting, pair: Pair): ChangedSetting {
  // A very slow video can make the counts agree, so another scene may prove that finding wrong.
  const isFinal = setting.status === "not applied" && setting.evidence !== SAME_FRAME_COUNTS;
  if (setting.serverName === null || isFinal) return setting;
  const finding = pair.hyp.server.captioner?.statusOf(setting, pair) ?? findStatus(setting, setting.serverName, pair);
  const addsNothing =
    finding.status === "unverified"
      ? setting.status !== "unverified"
      : finding.evidence === SAME_FRAME_COUNTS && setting.status === "applied";
  return addsNothing ? setting : { ...setting, ...finding };
}
