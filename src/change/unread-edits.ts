// The safety net under the readers: every edit that they did not account for is looked at here.
import { posix } from "node:path";
import { ARMS } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { ENV_PATH, readDocument, YAML_PATH } from "./client-config.ts";
import { filesMentioning, type LineEdit, lineEdits } from "./line-edits.ts";
import { DELIVERY_VARIABLE, REQUEST_WORD, RT_VLM_NAME, RT_VLM_VARIABLE } from "./names.ts";
import { type Coverage, type Leaf, leavesOf } from "./places.ts";
import { NOT_A_LAYER } from "./profiles.ts";
import type { Comparison } from "./revision.ts";
import { setsOnlyOthers, variableAround } from "./script-lines.ts";
import type { Source } from "./types.ts";

/** An unread edit before redaction. */
export interface Suspicion {
  source: Source;
  cause: string;
  before: string;
  after: string;
  /** The setting that it seems to be about. */
  name: string | null;
}

const NEVER_DEPLOYED =
  /\.(md|mdx|rst|ipynb|html|css|lock|log|csv|svg|png|jpe?g|gif|pdf|mp4|mov|mkv|avi|webm|m4v|mpe?g)$|(^|\/)(tests?|__tests__|docs?|\.github|skills)\/|(^|\/)(test_[^/]*|[^/]*\.(test|spec)\.\w+|LICENSE[^/]*|NOTICE|CODEOWNERS|\.gitignore)$|[._-](example|sample|template)(\.env)?$/i;
/** Results and other output can lie in a checkout, so a file that git does not track counts only as one of these. */
const UNTRACKED_CONFIG = /\.(env|ya?ml|sh|tpl|py)$|Dockerfile/;
const COMMENT = /^\s*(#|\/\/|$)/;
/** Chooses a client's config or the model that it asks for. */
const CLIENT_VARIABLE = /^(?!COMPOSE_).*VLM|AGENT_CONFIG_FILE/;
/** Leaves out names such as `MODEL_PATH`, which other model servers have too. */
const OWN_WORD = new RegExp(
  `RT(VI)?_VLL?M_|\\bVLM_(DEFAULT|USE_FPS|INPUT|SYSTEM|VIDEO)_|FSELECT|VIA_EVS_|${REQUEST_WORD.source}`,
);

/** The source of the blueprint's clients, and files of prompts. */
function shapesRequests(file: string): boolean {
  const isClient =
    /(^|\/)(lvs_\w+|video_understanding|\w*rtvi_vlm\w*|vlm_client|via_stream_handler)\.py$|\/alert\/.*\/(realtime|vlm)\/.*\.py$/.test(
      file,
    );
  return isClient || (/prompt/i.test(posix.basename(file)) && /vlm|alert|summari/i.test(file));
}

function doubtAbout({ place, value }: Leaf, coverage: Coverage, always: string | undefined): string | null {
  const mark = coverage.markOf(place);
  if (mark) return mark === "suspect" ? "it may alter a client's requests, but is not known as a request field" : null;
  if (always) return always;
  const [file = "", ...keys] = place;
  const words = `${keys.join(" ")} ${ENV_PATH.test(file) ? "" : value}`
    .split(/[^\w-]+/)
    .filter((word) => !DELIVERY_VARIABLE.test(word));
  if (words.some((word) => coverage.clientVariables.has(word) || (ENV_PATH.test(file) && CLIENT_VARIABLE.test(word)))) {
    return "it may alter what a client asks of RT-VLM";
  }
  const liesInItsPart =
    keys.some((key) => /^[a-z-]/.test(key) && RT_VLM_NAME.test(key)) && !keys.includes("depends_on");
  return words.some((word) => OWN_WORD.test(word)) || shapesRequests(file) || liesInItsPart
    ? "it concerns RT-VLM, in a place that is not read"
    : null;
}

function inDocument(comparison: Comparison, file: string, coverage: Coverage, always: string | undefined): Suspicion[] {
  const [before, after] = ARMS.map((arm) => leavesOf(readDocument(comparison[arm], file), file));
  return [...new Map([...(before ?? []), ...(after ?? [])])].flatMap(([key, leaf]) => {
    const [old, now] = [before?.get(key), after?.get(key)];
    const doubts = [now, old].map((side) => side && doubtAbout(side, coverage, always));
    const cause = old?.value !== now?.value && doubts.find(Boolean);
    const name = leaf.place.findLast((step) => /^[A-Z][A-Z\d_]+$/.test(step) && RT_VLM_VARIABLE.test(step)) ?? null;
    return cause ? { source: leaf.source, cause, before: old?.value ?? "", after: now?.value ?? "", name } : [];
  });
}

async function inText(comparison: Comparison, file: string, cause: string, used: Set<string>): Promise<Suspicion[]> {
  const isCode = ({ before, after }: LineEdit): boolean => before.trim() !== after.trim() || file.endsWith(".py");
  const edits = (await lineEdits(comparison, file)).filter(isCode);
  const text = file.endsWith(".sh") ? (comparison.hyp.read(file) ?? "") : "";
  const isIdle = (line: string): boolean =>
    (COMMENT.test(line) && !/\.(txt|j2|tpl)$/.test(file)) || (text !== "" && setsOnlyOthers(line, text, used));
  return edits
    .filter(({ before, after }) => !isIdle(before) || !isIdle(after))
    .map(({ line, before, after }) => ({
      source: { file, line },
      cause,
      before,
      after,
      name: variableAround(after, line, text),
    }));
}

/** Whether a program or script has to do with RT-VLM's settings. */
function handlesSettings(comparison: Comparison, file: string): boolean {
  const text = ARMS.map((arm) => comparison[arm].read(file)).join("\n");
  const launchesIt = RT_VLM_NAME.test(text) && (/\.sh$|Makefile$/.test(file) || RT_VLM_VARIABLE.test(text));
  return launchesIt || OWN_WORD.test(text);
}

async function inFile(
  comparison: Comparison,
  file: string,
  coverage: Coverage,
  always: string | undefined,
): Promise<Suspicion[]> {
  if ((ENV_PATH.test(file) || YAML_PATH.test(file)) && !file.includes("/templates/")) {
    return inDocument(comparison, file, coverage, always);
  }
  const cause = "this file sets or sends RT-VLM's settings, and a review cannot run it";
  const matters = always || shapesRequests(file) || handlesSettings(comparison, file);
  return matters ? inText(comparison, file, always ?? cause, coverage.serverVariables) : [];
}

/** Edits that may affect RT-VLM or its requests, and that no reader covers. */
export async function findSuspicions(comparison: Comparison, coverage: Coverage): Promise<Suspicion[]> {
  const anyWord = ["VLL?M|FSELECT|VIA_EVS|AGENT_CONFIG_FILE", REQUEST_WORD.source, ...coverage.clientVariables];
  const mentioning = await filesMentioning(comparison, anyWord.join("|"));
  const found: Suspicion[] = [];
  for (const file of comparison.changed) {
    const always = [...coverage.vital].find(([place]) => `${file}/`.startsWith(`${place}/`))?.[1];
    const isOutput = comparison.untracked.has(file) && (NOT_A_LAYER.test(file) || !UNTRACKED_CONFIG.test(file));
    const isKnown = coverage.vital.has(file) || coverage.files.has(file);
    if (coverage.markOf([file]) === "read" || (!isKnown && (isOutput || NEVER_DEPLOYED.test(file)))) continue;
    if (!always && !isKnown && !shapesRequests(file) && !mentioning.has(file)) continue;
    try {
      found.push(...(await inFile(comparison, file, coverage, always)));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const cause = "this file concerns RT-VLM, and is too large or not valid";
      found.push({ source: { file, line: 1 }, cause, before: "", after: "", name: null });
    }
  }
  return found;
}
