// What a change edits that no group tests, and whether that stands in the way of a pass.
import { ARMS } from "../captions/types.ts";
import { CONFIG_FILE } from "./config.ts";
import { entriesOf } from "./deployment.ts";
import type { Difference } from "./differences.ts";
import { changedOutsideConfigs } from "./helm-outside.ts";
import { DELIVERY_VARIABLE, RT_VLM_NAME, RT_VLM_VARIABLE } from "./names.ts";
import { serverFolders } from "./other-files.ts";
import { Coverage, type Place } from "./places.ts";
import { arrivingIn, type ProfileReading } from "./profile-readings.ts";
import type { Comparison } from "./revision.ts";
import { replacedWord } from "./script-lines.ts";
import { findSuspicions, type Suspicion } from "./unread-edits.ts";
import { describeSource } from "./variables.ts";

/** Shorter values, such as numbers, are replaced alike by chance. */
const SHORTEST_TELLING_VALUE = 12;

/** Edits that reach no profile's server. `blocking` ones were meant for RT-VLM, so the change does not do what it says. */
export function findStrays(
  readings: ProfileReading[],
  all: ProfileReading[],
): Record<"blocking" | "others", Difference[]> {
  const arriving = new Set(
    all.flatMap((reading) => [...arrivingIn(reading), ...reading.plumbing]).map(({ source }) => describeSource(source)),
  );
  const stopped = readings
    .flatMap((reading) => reading.stopped)
    .filter(({ source }) => source && !arriving.has(describeSource(source)));
  const strays = [...new Map(stopped.map((found) => [describeSource(found.source), found])).values()];
  const blocks = ({ name, hyp, overridden }: (typeof strays)[number]): boolean =>
    !DELIVERY_VARIABLE.test(name) &&
    (overridden || (hyp !== null && (RT_VLM_VARIABLE.test(name) || RT_VLM_NAME.test(name))));
  return { blocking: strays.filter(blocks), others: strays.filter((stray) => !blocks(stray)) };
}

function coverageOf(
  comparison: Comparison,
  readings: ProfileReading[],
  rendered: ProfileReading[],
  serverFiles: string[],
): Coverage {
  const coverage = new Coverage();
  coverage.read([CONFIG_FILE, ...serverFiles].map((file) => [file]));
  for (const folder of serverFolders(comparison)) coverage.vital.set(folder, "the server's image is built from it");
  for (const reading of readings) {
    const { profile, deployments, stopped, requests } = reading;
    for (const file of profile.helm?.chartFiles ?? []) {
      const isTemplate = file.includes("/templates/") && !file.endsWith("NOTES.txt");
      if (isTemplate && !rendered.includes(reading))
        coverage.vital.set(file, "it is a template of RT-VLM's chart, which could not be rendered");
    }
    for (const file of profile.helm ? changedOutsideConfigs(comparison, profile.helm, deployments.hyp.helmValues) : [])
      coverage.vital.set(
        file,
        "it goes into a Secret or ConfigMap that RT-VLM's chart names, and both arms would get the cluster's",
      );
    for (const deployment of ARMS.map((arm) => deployments[arm])) {
      const used = new Set(entriesOf(deployment).flatMap(({ uses }) => uses));
      const isAccounted = (name: string): boolean =>
        used.has(name) ||
        RT_VLM_VARIABLE.test(name) ||
        stopped.some((found) => found.name === name && RT_VLM_NAME.test(name));
      coverage.read(deployment.places);
      coverage.read(
        deployment.variables.assignments.flatMap(({ name, source }) =>
          source && isAccounted(name) ? [[source.file, name]] : [],
        ),
      );
      for (const name of used) coverage.serverVariables.add(name);
      for (const path of deployment.mounted)
        coverage.vital.set(path, "the container gets this file, and both arms would get the working tree's");
      for (const [key, client] of deployment.clients) {
        // A client's defaults vary with its release, so a key that only spells one out is not taken to change nothing.
        const inBoth = (place: Place): boolean =>
          ARMS.every((arm) => deployments[arm].clients.get(key)?.read.some((other) => other.join() === place.join()));
        if (requests.has(key))
          coverage.read([...client.idle, ...(requests.get(key)?.length ? client.read : client.read.filter(inBoth))]);
        coverage.suspect(client.suspect);
        for (const name of client.variables) coverage.clientVariables.add(name);
      }
    }
  }
  const chartFiles = rendered.flatMap(({ profile }) => profile.helm?.chartFiles ?? []);
  coverage.read(chartFiles.flatMap((file) => (coverage.vital.has(file) ? [] : [[file]])));
  return coverage;
}

/** A service that only one revision starts has nothing to be compared with. */
function switchedServices({ changed }: Comparison, readings: ProfileReading[]): Suspicion[] {
  return readings.flatMap(({ name, deployments: { ref, hyp } }) => {
    if (ref.startedBy === hyp.startedBy) return [];
    const switchedAt = hyp.variables.winners.get("COMPOSE_PROFILES")?.source;
    const file = [...hyp.files, ...ref.files].find((path) => changed.has(path)) ?? "";
    const source = switchedAt && changed.has(switchedAt.file) ? switchedAt : { file, line: 1 };
    return { source, cause: `it changes whether or how ${name} starts RT-VLM`, before: "", after: "", name: null };
  });
}

/** The committed files leave such a variable empty, so the arms look alike here and differ on a machine that sets it. */
function droppedVariables(readings: ProfileReading[]): Suspicion[] {
  return readings.flatMap(({ deployments: { ref, hyp } }) =>
    [...ref.env].flatMap(([name, { value, uses, source }]) => {
      const now = hyp.env.get(name);
      const dropped = uses.find((used) => !now?.uses.includes(used));
      if (value || now?.value || !dropped || !source || DELIVERY_VARIABLE.test(name)) return [];
      const cause = `${dropped}, which a deployment may set, no longer reaches the server as ${name}`;
      return { source: now?.source ?? source, cause, before: "", after: "", name: null };
    }),
  );
}

/** `rendered` are those of the readings whose chart Helm has rendered. */
export async function findUnread(
  comparison: Comparison,
  readings: ProfileReading[],
  rendered: ProfileReading[],
  serverFiles: string[],
): Promise<Suspicion[]> {
  const found = await findSuspicions(comparison, coverageOf(comparison, readings, rendered, serverFiles));
  return [...switchedServices(comparison, readings), ...droppedVariables(readings), ...found];
}

/** The variable and the values that an edit seems to change. */
export function settingIn({ name, before, after }: Suspicion): { name: string; ref: string; hyp: string } | null {
  const word = replacedWord(before, after);
  return name && word && !/IMAGE|_TAG$/.test(name) && !/[$`]/.test(word.ref + word.hyp) ? { name, ...word } : null;
}

/** Whether an unread edit only repeats what the review tests. */
export function isTested(suspicion: Suspicion, tested: Difference[]): boolean {
  const guess = settingIn(suspicion);
  if (tested.some(({ name, ref, hyp }) => name === guess?.name && ref === guess.ref && hyp === guess.hyp)) return true;
  const repeated = tested.reduce(
    (text, { ref, hyp }) =>
      ref && hyp && ref.length >= SHORTEST_TELLING_VALUE ? text.replaceAll(ref, () => hyp) : text,
    suspicion.before,
  );
  return repeated !== suspicion.before && repeated === suspicion.after;
}
