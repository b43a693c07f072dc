import { posix } from "node:path";
import type { ComposeStack } from "./compose-file.ts";
import { findIncludes, type Include } from "./compose-includes.ts";
import type { ReviewConfig } from "./config.ts";
import { RT_VLM_NAME } from "./names.ts";
import type { Revision } from "./revision.ts";
import { fieldsOf } from "./yaml-file.ts";

const COMPOSE_PATH = /(^|\/)[^/]*compose[^/]*\.ya?ml$/i;
const USUAL_NAME = /(^|\/)(docker-)?compose\.ya?ml$/;
const OVERRIDE_NAME = /(^|\/)(docker-)?compose\.override\.ya?ml$/;
/** The standalone file's name for the service, which RT-Embed's file shares. */
const STANDALONE_SERVICE = "rtvi-server";
const SERVER_VARIABLES = /VLM_MODEL_TO_USE|VLM_DEFAULT_NUM_FRAMES|VLM_INPUT_WIDTH|CHOOSE_FSELECT/;

interface Candidate {
  path: string;
  service: string;
  /** 0 when its name or image says RT-VLM, 1 when only its variables do. */
  doubt: number;
  /** Without an image it can only be laid over another file. */
  complete: boolean;
}

function doubtAbout(name: string, fields: Record<string, unknown>): number | null {
  const image = String(fields.image ?? "");
  if (RT_VLM_NAME.test(image) || new RegExp(`${RT_VLM_NAME.source}$`, "i").test(name)) return 0;
  if (name === STANDALONE_SERVICE) return /embed/i.test(image) ? null : 0;
  return SERVER_VARIABLES.test(JSON.stringify(fields.environment ?? "")) ? 1 : null;
}

function candidateIn(revision: Revision, path: string, wanted?: string): Candidate[] {
  const text = revision.read(path) ?? "";
  const mentioned = wanted
    ? text.includes(wanted)
    : RT_VLM_NAME.test(text) || SERVER_VARIABLES.test(text) || text.includes(STANDALONE_SERVICE);
  if (!mentioned) return [];
  return Object.entries(fieldsOf(fieldsOf(revision.yaml(path)?.value).services)).flatMap(([service, value]) => {
    const fields = fieldsOf(value);
    const doubt = wanted ? (service === wanted ? 0 : null) : doubtAbout(service, fields);
    return doubt === null
      ? []
      : [{ path, service, doubt, complete: Boolean(fields.image ?? fields.build ?? fields.extends) }];
  });
}

/** Steps up from `folder` to reach the file count for more than steps down. */
export function distance(folder: string, path: string): number {
  const steps = posix.relative(`/${folder}`, `/${path}`).split("/");
  return steps.length + 100 * steps.filter((step) => step === "..").length + (USUAL_NAME.test(path) ? 0 : 0.5);
}

export interface ComposeSearch {
  /** Files that define or extend an RT-VLM service. */
  paths: string[];
  includes: Include[];
  /** The nearest definition to a profile's folder, with the overlays that Compose would add, and then `extra`. */
  stackFor(folder: string, extra?: string): ComposeStack | null;
}

export function searchCompose(revision: Revision, known: Set<string>, named: ReviewConfig["compose"]): ComposeSearch {
  const byName = [...known].filter((path) => COMPOSE_PATH.test(path)).sort();
  const includes = findIncludes(revision, byName);
  const paths = [...new Set([...byName, ...includes.flatMap(({ files }) => files)])];
  const all = (named.files ?? paths).flatMap((path) => candidateIn(revision, path, named.service));
  const certain = all.filter((candidate) => candidate.doubt === 0);
  const candidates = certain.length > 0 ? certain : all;

  const includesOf = (file: string, folder: string, seen = [file]): Include[] => {
    const [nearest] = includes
      .filter(({ files, by }) => files.includes(file) && !seen.includes(by))
      .sort((a, b) => distance(folder, a.by) - distance(folder, b.by));
    return nearest ? [...includesOf(nearest.by, folder, [...seen, nearest.by]), nearest] : [];
  };
  return {
    paths: [...new Set(candidates.map((candidate) => candidate.path))],
    includes,
    stackFor(folder, extra) {
      const rank = ({ path, complete }: Candidate): number =>
        (complete ? (path === extra ? -1 : 0) : 1e6) + (path === extra && complete ? 0 : distance(folder, path));
      const [main] = candidates.toSorted((a, b) => rank(a) - rank(b));
      if (!main) return null;
      const chain = includesOf(main.path, folder);
      if (named.files) return { files: named.files, service: main.service, includes: chain };
      const root = chain[0]?.by ?? main.path;
      const overlays = paths.filter((path) =>
        OVERRIDE_NAME.test(path)
          ? posix.dirname(path) === posix.dirname(root) && USUAL_NAME.test(root)
          : USUAL_NAME.test(path) &&
            [folder, posix.dirname(root)].includes(posix.dirname(path)) &&
            candidates.some((other) => other.path === path && !other.complete),
      );
      const files = [...(chain.at(-1)?.files ?? [main.path]), ...overlays, extra ?? main.path];
      return { files: [...new Set(files)], service: main.service, includes: chain };
    },
  };
}
