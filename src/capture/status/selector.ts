import { ARMS } from "../../captions/types.ts";
import { selectorOption } from "../server-log.ts";
import {
  applied,
  type Evidence,
  type Finding,
  ignored,
  inBoth,
  notApplied,
  type Pair,
  unverified,
  variable,
} from "./evidence.ts";
import { askedCount, fullChunkCounts } from "./frames.ts";

const SWITCH = "CHOOSE_FSELECT";
const CHANGED_PIXELS = "NVDS_FSELECT_MIN_CHANGED_PIXELS";
const USUAL = { limit: 10, staticCount: 3 };

const wantsSelector = ({ intended }: Evidence): boolean => intended[SWITCH] === "true";

/** Without a log: uniform sampling gives each full chunk the same count, and the selector few frames, by motion. */
function countsShowSelector(side: Evidence): boolean | null {
  const counts = fullChunkCounts(side);
  const limit = Number(variable(side, "NVDS_FSELECT_SELECTION_COUNT")) || USUAL.limit;
  const staticCount = Number(variable(side, "NVDS_FSELECT_STATIC_FRAME_COUNT")) || USUAL.staticCount;
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  if (fewest === most && (most > limit || most === askedCount(SWITCH, side))) return false;
  return counts.length > 0 && most <= limit && (fewest < most || most === staticCount) ? true : null;
}

function ranSelector(side: Evidence): boolean | null {
  const { sampling } = side.capture;
  return sampling === "unknown" ? countsShowSelector(side) : sampling === "selector";
}

function switchFinding(pair: Pair): Finding | null {
  const wrong = ARMS.find((arm) => ranSelector(pair[arm]) === !wantsSelector(pair[arm]));
  if (wrong && wantsSelector(pair[wrong])) {
    return notApplied(`The frame selector did not run in ${wrong.toUpperCase()}; its image may lack the plugin.`);
  }
  if (wrong) return notApplied(`The frame selector ran in ${wrong.toUpperCase()}, whose arm has it off.`);
  const active = ARMS.find((arm) => wantsSelector(pair[arm]));
  if (!active) {
    const meansOff = inBoth(pair, ({ intended }) => /^(?:false)?$/.test(intended[SWITCH] ?? ""));
    return meansOff ? null : notApplied('Only the exact value "true" turns the frame selector on.');
  }
  const shown = inBoth(pair, (side) => ranSelector(side) !== null);
  return shown ? applied(`The frame selector ran only in ${active.toUpperCase()}.`) : null;
}

/** Whether the selector ran in the arms that ask for it, and with their values. */
export function selectorFinding(name: string, pair: Pair): Finding | null {
  if (name === SWITCH) return switchFinding(pair);
  if (!/^(?:NVDS_)?FSELECT_/.test(name) || !inBoth(pair, ({ capture }) => capture.sampling !== "unknown")) return null;
  const active = ARMS.map((arm) => pair[arm]).filter(ranSelector);
  if (active.length === 0 && name !== CHANGED_PIXELS) return notApplied("The frame selector ran in neither arm.");
  const option = name.replace("NVDS_FSELECT_", "").replaceAll("_", "-").toLowerCase();
  const logged = ({ server, capture }: Evidence): number => selectorOption(`${server.startLog}${capture.log}`, option);
  // Most builds lack this option, and the server then leaves it out.
  if (name === CHANGED_PIXELS && !active.some(logged)) {
    return ignored("The server ignores it: no frame selector logs that it has this threshold.");
  }
  const other = active.some((side) => Math.abs(logged(side) - Number(side.intended[name] || Number.NaN)) > 0);
  return other ? unverified("The frame selector logs another value than its arm's.") : null;
}
