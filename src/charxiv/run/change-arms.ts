import { setTimeout as sleep } from "node:timers/promises";
import { ARMS, type ArmName } from "../../captions/types.ts";
import { Refusal } from "../../capture/client.ts";
import { ServerFailure } from "../../capture/launch.ts";
import { armRequest, type RequestFields, withinTokenLimit } from "../../capture/settings.ts";
import { noChangeError, readChange } from "../../change/read-change.ts";
import { groupName } from "../../change/summary.ts";
import type { Group } from "../../change/types.ts";
import { placeGroup } from "../../core/arms.ts";
import { groupsToCompare } from "../../core/compared-groups.ts";
import { allOrNone, type JobContext } from "../../core/job.ts";
import { runItems, type StartedServer, type WorkItem } from "../../core/scheduler.ts";
import { UserError } from "../../platform/errors.ts";
import { unreadObstacles } from "../../report/obstacles.ts";
import { nameOption } from "../../spec/naming.ts";
import { type WorkerSpec, workerFor } from "../../workers/kinds.ts";
import { checkFree } from "../../workers/lease.ts";
import { UnlikeServers } from "../../workers/likeness.ts";
import { membersWorth } from "../../workers/pace.ts";
import { memberLines } from "../../workers/pool.ts";
import type { Worker } from "../../workers/worker.ts";
import type { Subjects } from "./subjects.ts";

/** Small GPUs have been reported to stall under many requests at once. */
const RTVLM_WORKERS = 8;
const HEALTH_EVERY_MS = 1000;
const QUESTIONS_A_SHARE = 200;
/** The caption request's fields that also bear on a single image. */
const IMAGE_FIELDS = new Set([
  ...["temperature", "top_p", "top_k", "seed", "max_tokens", "min_tokens", "ignore_eos", "enable_reasoning"],
  ...["vlm_input_width", "vlm_input_height", "mm_processor_kwargs"],
]);
const NO_SYSTEM_PROMPT =
  "RT-VLM's chat route does not use VLM_SYSTEM_PROMPT, so charts are asked without it and this check says nothing about it.";

const RTVLM_ONLY = /^(vlm_|enable_reasoning)/i;
const NOT_RTVLM = "The servers are not RT-VLM, so its settings had no effect on the charts.";

function imageFields(request: RequestFields): RequestFields {
  return Object.fromEntries(Object.entries(request).filter(([name]) => IMAGE_FIELDS.has(name)));
}

/** Running servers cannot be given another group's settings, so a check on them cannot pass for that group. */
function uncheckedGroups(others: Group[]): string[] {
  const names = others.map(({ summary }) => groupName(summary)).join("; ");
  const nextStep = `Start the servers with those settings, and check each with ${nameOption("profile")}.`;
  return names ? [`The running servers were not asked for ${names}, which has other server settings. ${nextStep}`] : [];
}

/** A question is tried for long, and then only warned of. Where a member's server has gone, another should answer it. */
async function onMember(
  { client }: StartedServer,
  job: JobContext,
  ask: (job: JobContext) => Promise<void>,
): Promise<void> {
  const answered = new AbortController();
  const asking = (linked: JobContext): Promise<void> =>
    ask(linked)
      .catch((error) =>
        Promise.reject(
          error instanceof UserError && !(error instanceof UnlikeServers)
            ? new ServerFailure(error.reason, error.nextStep, "")
            : error,
        ),
      )
      .finally(() => answered.abort());
  const watching = async ({ signal }: JobContext): Promise<void> => {
    while (!answered.signal.aborted) {
      await sleep(HEALTH_EVERY_MS, null, { signal: answered.signal }).catch(() => {});
      // A vision server may lack the route.
      await client
        .checkReady(signal)
        .catch((error) => (error instanceof Refusal && error.status < 500) || Promise.reject(error));
    }
  };
  await allOrNone(job, [asking, watching]);
}

/** For each group of the change that would answer differently: its two arms, on the servers that a review would use. */
export async function changeArms(spec: WorkerSpec): Promise<Subjects[]> {
  const change = await readChange(spec);
  const servers = ({ arms }: Group): string => JSON.stringify(ARMS.map((arm) => arms[arm].env));
  const asked = (group: Group): string =>
    JSON.stringify([servers(group), ARMS.map((arm) => imageFields(armRequest(group.arms, arm)))]);
  const groups = groupsToCompare(change, spec).filter(
    (group, index, all) => all.findIndex((other) => asked(other) === asked(group)) === index,
  );
  const [first] = groups;
  if (!first) throw noChangeError(change.summary);
  const workers = [];
  for (const group of groups) workers.push({ group, worker: await workerFor(spec, group) });
  const beyondReach = workers.flatMap(({ group, worker }) =>
    worker.standing && servers(group) !== servers(first) ? group : [],
  );
  return workers.flatMap(({ group, worker }) =>
    beyondReach.includes(group) ? [] : groupArms(spec, group, worker, uncheckedGroups(beyondReach)),
  );
}

function groupArms(spec: WorkerSpec, given: Group, worker: Worker, unchecked: string[]): Subjects {
  checkFree(worker);
  const { group, arms } = placeGroup(given, worker);
  const { settings, baseCommit, files } = group.summary;
  const unsent = settings.filter(
    ({ kind, name, serverName }) => kind === "request" && !IMAGE_FIELDS.has(serverName ?? name),
  );
  return {
    // HYP goes first, since it is the arm that may not start.
    arms: ["hyp", "ref"],
    identity: [
      worker.description,
      group.arms,
      baseCommit,
      files,
      ...(worker.members ?? []).map(({ description }) => description),
    ],
    description: worker.standing ? worker.description : `REF and HYP, one after the other, in ${worker.description}`,
    change: group.summary,
    unsafe: [...group.unsafe, ...worker.unsafe],
    obstacles: [
      ...group.obstacles.filter((obstacle) => !given.obstacles.includes(obstacle)),
      ...unreadObstacles(group.summary),
      ...unchecked,
      ...(worker.vision && settings.some(({ serverName }) => RTVLM_ONLY.test(serverName ?? "")) ? [NOT_RTVLM] : []),
    ],
    notes: [
      ...unsent.map(({ name }) => `A chart request has no ${name}, so this check says nothing about it.`),
      ...(ARMS.some((arm) => arms[arm].intended.VLM_SYSTEM_PROMPT) ? [NO_SYSTEM_PROMPT] : []),
    ],
    members: memberLines(worker),
    withServers(sides, ask, job, questions) {
      const members = membersWorth(worker, sides.length * questions);
      const count = worker.members ? Math.max(members, Math.ceil(questions / QUESTIONS_A_SHARE)) : 1;
      const item = (side: ArmName, index: number): WorkItem => ({
        worker,
        arm: arms[side],
        unit: String(index),
        chunks: questions / count,
        run(server, itemJob) {
          const { url, model, simulated, env, captioner } = server;
          const endpoint = captioner?.endpoint ?? {
            url: url.replace(/(\/v1)?\/*$/, "/v1"),
            apiKey: null,
            keySource: "the URL, as user:password@",
          };
          const fields = withinTokenLimit(imageFields(arms[side].request), env);
          const asked = {
            endpoint,
            model,
            fields,
            preferred: {},
            workers: spec.evalBatchSize ?? RTVLM_WORKERS,
            simulated,
            member: worker.members && worker.standing && server.member.description,
          };
          return worker.members
            ? onMember(server, itemJob, (linked) => ask(side, asked, linked, { index, count }))
            : ask(side, asked, itemJob);
        },
      });
      const items = sides.flatMap((side) => Array.from({ length: count }, (_, index) => item(side, index)));
      return runItems(items, spec, job, { stage: "charxiv", together: true });
    },
  };
}
