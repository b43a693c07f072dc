import { ARMS } from "../../captions/types.ts";
import {
  applied,
  differ,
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
import { FILLED_IN_AT_START, FOR_LOCAL_MODEL, FOR_REMOTE_MODEL, HAS_TWIN, READ_BY_SERVER } from "./variables.ts";

/** The value that a server takes from `env`, where an engine setting's twin wins. */
function effective(env: Record<string, string> | null, name: string, side: Evidence): string | undefined {
  const twin = HAS_TWIN.has(name) && !isEarlyRelease(side) ? env?.[`RTVI_${name}`] : undefined;
  return twin ?? env?.[name];
}

/** Whether each server has its own arm's value. Null when their environments cannot be seen. */
export function environmentFinding(name: string, written: string, pair: Pair): Finding | null {
  if (!inBoth(pair, ({ server }) => server.env)) return null;
  const actual = (side: Evidence): string => effective(side.server.env, name, side) ?? "";
  const wrong = ARMS.find((arm) => {
    const wanted = pair[arm].intended[written];
    return wanted ? actual(pair[arm]) !== wanted : actual(pair[arm]) && !FILLED_IN_AT_START.has(name);
  });
  if ((wrong || !differ(pair, ({ intended }) => intended[written] ?? "")) && !differ(pair, actual)) {
    return notApplied("Both servers ran with the same value.");
  }
  if (wrong) {
    const server = `The ${wrong.toUpperCase()} server`;
    return pair[wrong].intended[written]
      ? notApplied(`${server} ran with another value than its arm's.`)
      : unverified(`${server} had a value for it, although its arm sets none.`);
  }
  if (name === "VLM_USE_FPS_FOR_CHUNKING" && inBoth(pair, actual)) {
    return notApplied("Any value, even false, turns it on. Leave it empty to turn it off.");
  }
  return READ_BY_SERVER.has(name)
    ? applied("Each server's environment has its arm's value.")
    : unverified("It is in the server's environment, but RT-VLM is not known to read this name.");
}

/** Release 3.2.0 has the test the wrong way round, and passes the size on only while the cache is switched off. */
function dropsCacheSize(side: Evidence): boolean {
  const switchedOff = effective(side.server.env, "VLLM_DISABLE_MM_PREPROCESSOR_CACHE", side) ?? "true";
  return side.server.env !== null && /^(?:1|true|yes|on)$/i.test(switchedOff.trim()) !== isEarlyRelease(side);
}

/** Why both servers, as they ran, do not act on a variable. */
export function ignoredFinding(name: string, pair: Pair): Finding | null {
  const because = (reason: string): Finding => ignored(`The server ignores it: ${reason}.`);
  if (name === "VLLM_MAX_NUM_SEQS") return because("VLM_BATCH_SIZE takes its place");
  if (FOR_LOCAL_MODEL.has(name) && inBoth(pair, isRemote)) {
    return because("it is for a local model, and both arms ran with openai-compat");
  }
  // A custom backend may read any name.
  const runsVllm = (side: Evidence): boolean =>
    isRemote(side) === false && side.server.env?.VLM_MODEL_TO_USE !== "custom";
  if (FOR_REMOTE_MODEL.has(name) && inBoth(pair, runsVllm)) {
    return because("it is for openai-compat, and both arms ran a local model");
  }
  if (name === "VLLM_DEFAULT_TOP_K" && inBoth(pair, isEarlyRelease)) return because("this release does not read it");
  if (/^VLLM_MM_(?:PROCESSOR_CACHE_GB|INPUT_CACHE_GIB)$/.test(name) && inBoth(pair, dropsCacheSize)) {
    return because("with its VLLM_DISABLE_MM_PREPROCESSOR_CACHE, neither arm passes the cache's size to the engine");
  }
  return null;
}
