import { ARMS } from "../../captions/types.ts";
import {
  applied,
  differ,
  type Evidence,
  type Finding,
  inBoth,
  notApplied,
  type Pair,
  unverified,
  variable,
} from "./evidence.ts";

function asksForRemote(side: Evidence): boolean {
  return variable(side, "VLM_MODEL_TO_USE") === "openai-compat";
}

function modelVariable(side: Evidence): string {
  return asksForRemote(side) ? "VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME" : "MODEL_PATH";
}

/** The id that the arm's server should report, or "" where the arm names no model. */
function expectedId(side: Evidence): string {
  const source = variable(side, modelVariable(side));
  if (asksForRemote(side)) return source;
  // A local model's id is the name of the folder that it is downloaded into.
  if (source.startsWith("ngc:")) return source.slice("ngc:".length).replace(/[/:]/g, "_");
  const folder = source.split("/").findLast(Boolean) ?? "";
  return source.startsWith("hf:") ? folder.replace(/@.*/, "") : folder;
}

/** Releases differ in the dots that they keep, and cut any of the letters of ".git" from the end of a name. */
function isSameId(a: string, b: string): boolean {
  const plain = (id: string): string => id.replace(/[.git]+$/, "").replaceAll(".", "_");
  return a !== "" && plain(a) === plain(b);
}

/** Whether the server passes its requests on to a remote model. Null where nothing shows it. */
export function isRemote(side: Evidence): boolean | null {
  return side.server.env || isSameId(expectedId(side), side.server.model) ? asksForRemote(side) : null;
}

/** Whether each server reports the model that its arm names. */
export function modelFinding(name: string, pair: Pair): Finding | null {
  if (name !== "VLM_MODEL_TO_USE" && inBoth(pair, (side) => modelVariable(side) !== name)) return null;
  const [ref, hyp] = [expectedId(pair.ref), expectedId(pair.hyp)];
  if (isSameId(ref, hyp) || (name === "VLM_MODEL_TO_USE" && !differ(pair, asksForRemote))) return null;
  const reported = `The servers report the models ${pair.ref.capture.model} and ${pair.hyp.capture.model}`;
  const wrong = ARMS.find((arm) => expectedId(pair[arm]) && !isSameId(expectedId(pair[arm]), pair[arm].server.model));
  if (!wrong) return (ref || hyp) && differ(pair, ({ server }) => server.model) ? applied(`${reported}.`) : null;
  const hasOthers = isSameId(wrong === "ref" ? hyp : ref, pair[wrong].server.model);
  const finding = hasOthers || !differ(pair, ({ server }) => server.model) ? notApplied : unverified;
  return finding(`${reported}; ${wrong.toUpperCase()}'s is not the one that its arm names.`);
}
