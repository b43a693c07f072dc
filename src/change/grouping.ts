// Sorts profiles and their clients by the change that each really gets.
import { ARMS, type ArmName } from "../captions/types.ts";
import { armSettings } from "./arm-settings.ts";
import { CONFIG_FILE } from "./config.ts";
import type { ConfirmedReading } from "./confirm.ts";
import type { Difference } from "./differences.ts";
import { FRAMES_FIELD, MASKING_FIELD } from "./names.ts";
import { applyOverride, isOneSided, type Override } from "./overrides.ts";
import { questionOf } from "./question.ts";
import type { ArmSettings, Question } from "./types.ts";

/** One client of one profile, and all that differs for it. */
export interface Member {
  reading: ConfirmedReading;
  /** Null for a request with no fields of its own. */
  client: string | null;
  answers: boolean;
  question: Question;
  arms: Record<ArmName, ArmSettings>;
  differences: Difference[];
}

const ASKS_FOR_ANSWER = /\b(?:yes\W+(?:or\W+)?no|true\W+(?:or\W+)?false)\b/i;
/** Under other values of these, the same edit is another change. */
const CONTEXT = ["MODEL_PATH", "VLM_MODEL_TO_USE", "CHOOSE_FSELECT"];
const USUAL = { frames: 20, pixels: 608 * 320 };

/** `key` names a client, and is empty for the plain request. `replaced` has what a script gave a variable at the base. */
export function memberOf(
  reading: ConfirmedReading,
  key: string,
  given: Override[],
  replaced: Map<string, string>,
): Member {
  const client = reading.deployments.ref.clients.get(key);
  const overrides = given.filter(({ clients }) => clients?.includes(client?.name ?? "") ?? true);
  const own = [...reading.server, ...(reading.requests.get(key) ?? [])];
  const changed = [
    ...own.flatMap(({ serverName }) => serverName ?? []),
    ...overrides.filter(isOneSided).map(({ name }) => name),
  ];
  const arms = armSettings(reading.deployments, key, changed);
  // The file's prompt replaces the built-in one, and never a client's own.
  const hasPrompt = ARMS.some((arm) => "prompt" in arms[arm].request);
  const applicable = overrides.filter(({ name, by }) => !(hasPrompt && name === "prompt" && by === CONFIG_FILE));
  const question = questionOf(arms.ref, client?.name ?? null, applicable);
  const differences = applicable
    .reduce((earlier, override) => applyOverride(arms, earlier, override), own)
    .map((difference): Difference => {
      const { name, kind, serverName, source, hyp } = difference;
      const ref = source === null && kind === "env" && replaced.get(name);
      if (!ref || !serverName) return difference;
      arms.ref.env[serverName] = ref;
      return { ...difference, ref, effect: [serverName, ref, hyp] };
    });
  const answers = client?.answers || ARMS.some((arm) => ASKS_FOR_ANSWER.test(String(arms[arm].request.prompt)));
  return { reading, client: client?.name ?? null, answers, question, arms, differences };
}

function isMasked({ kind, serverName }: Difference, { arms }: Member): boolean {
  const field = kind === "env" && MASKING_FIELD[serverName ?? ""];
  return Boolean(field && ARMS.every((arm) => arms[arm].request[field]));
}

/** The pixels of one chunk, since the heaviest request is the first to meet a lowered limit. */
function load({ arms: { hyp } }: Member): number {
  const { request } = hyp;
  const seconds = request.use_fps_for_chunking ? Number(request.chunk_duration ?? 10) : 1;
  const pixels = Number(request.vlm_input_width) * Number(request.vlm_input_height) || USUAL.pixels;
  return (Number(request[FRAMES_FIELD]) * seconds || USUAL.frames) * pixels;
}

/** The member that best stands for its group comes first: one that describes all it sees and can be started, as it is deployed here. */
export function byFitness(
  isDeployedHere: (reading: ConfirmedReading) => boolean,
  inCluster = false,
): (a: Member, b: Member) => number {
  const traits = (member: Member): number[] =>
    [
      inCluster && member.reading.profile.helm !== null,
      !member.answers,
      !member.reading.profile.helm,
      "ref" in member.reading.compose,
      isDeployedHere(member.reading),
      member.client !== null,
    ]
      .map(Number)
      .concat(load(member));
  return (a, b) => {
    const [left, right] = [traits(a), traits(b)];
    return right.map((trait, index) => trait - (left[index] ?? 0)).find(Boolean) ?? 0;
  };
}

/** A profile's clients, the fittest first, each with the differences that its own fields do not mask. */
export function membersOf(reading: ConfirmedReading, overrides: Override[], replaced: Map<string, string>): Member[] {
  const build = (key: string): Member => memberOf(reading, key, overrides, replaced);
  let keys = [...reading.requests.keys()];
  const edited = keys.filter((key) => reading.requests.get(key)?.length);
  const setsRequest = overrides.some((override) => override.kind === "request" && isOneSided(override));
  if (setsRequest && edited.length > 0) keys = edited;
  const all = keys.map(build).sort(byFitness(() => true));
  const clients = setsRequest && edited.length === 0 ? all.slice(0, 1) : all;
  const plain = build("");
  // Any other program can call the server without fields, so a variable that every client masks is tried that way.
  const needsPlain = plain.differences.some((difference) => clients.every((client) => isMasked(difference, client)));
  const unmasked = clients.map((client) => ({
    ...client,
    differences: client.differences.filter((found) => !isMasked(found, client)),
  }));
  return needsPlain || clients.length === 0 ? [...unmasked, plain] : unmasked;
}

function signature({ reading, differences, answers }: Member, hasLabels: boolean): string {
  const effects = differences.map(({ effect, obstacle }) => JSON.stringify([effect, obstacle]));
  const context = CONTEXT.map((name) => reading.deployments.ref.env.get(name)?.value || null);
  return JSON.stringify([
    [...new Set(effects)].sort(),
    context,
    (hasLabels || differences.some(({ kind }) => kind === "request")) && answers,
  ]);
}

/** Members that get the same change, in the order given. Labels let an alert rule be reviewed apart at little cost. */
export function groupMembers(members: Member[], hasLabels: boolean): [Member, ...Member[]][] {
  const groups = new Map<string, [Member, ...Member[]]>();
  for (const member of members) {
    const group = groups.get(signature(member, hasLabels));
    if (group) group.push(member);
    else groups.set(signature(member, hasLabels), [member]);
  }
  return [...groups.values()];
}
