import {
  type Evidence,
  type Finding,
  ignored,
  inBoth,
  isEarlyRelease,
  notApplied,
  type Pair,
  unverified,
} from "./evidence.ts";
import { isRemote } from "./model.ts";

/** Why a change to sampling cannot show, or may not have. */
export function samplingFinding(name: string, pair: Pair): Finding | null {
  const isTopK = name === "top_k" || name === "VLLM_DEFAULT_TOP_K";
  if (!isTopK && !["temperature", "top_p", "seed"].includes(name)) return null;
  if (isTopK && inBoth(pair, isRemote)) return ignored("The server does not pass top_k on to a remote model.");
  if (!isTopK && inBoth(pair, (side) => side.request.top_k === 1 && !isRemote(side))) {
    return notApplied("It has no effect while top_k is 1. Raise the request's top_k to test it.");
  }
  // With a local model, release 3.2.0 takes a temperature of 0 for 1.
  const samplesAtZero = (side: Evidence): boolean => isEarlyRelease(side) && isRemote(side) === false;
  if (name !== "temperature" && inBoth(pair, (side) => side.request.temperature === 0 && !samplesAtZero(side))) {
    const nextStep = "Set the request's temperature to test it.";
    return inBoth(pair, (side) => isRemote(side) || /^(?:3\.[3-9]|3\.\d\d|[4-9])/.test(side.server.version ?? ""))
      ? notApplied(`On this server it has no effect at temperature 0. ${nextStep}`)
      : unverified(`At temperature 0 only some releases act on it. ${nextStep}`);
  }
  const mayBeRemote = isTopK && inBoth(pair, (side) => isRemote(side) !== false);
  return mayBeRemote ? unverified("Only a local model gets it, and the server's backend cannot be seen.") : null;
}
