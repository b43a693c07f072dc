import { UserError } from "../../platform/errors.ts";
import type { WorkerKind } from "../worker.ts";
import { Cluster, findPlace, Place } from "./cluster.ts";
import { clearWorker } from "./pod-target.ts";
import { Pods } from "./pods.ts";
import { chartOf, clusterPool } from "./pool.ts";

export { examine } from "./examine.ts";

/** A cluster is never used unless it is asked for. */
export const open: WorkerKind["open"] = async (spec, groups) => {
  if (spec.target !== "kubernetes") return null;
  const charts = groups.map(chartOf);
  if (charts.every((chart) => chart instanceof UserError)) return charts[0] ?? null;
  return clusterPool(new Cluster(await findPlace(spec)), spec, groups);
};

export const recover: WorkerKind["recover"] = async ({ engine, name }) => {
  const cluster = new Cluster(Place.parse(JSON.parse(engine)));
  await clearWorker(cluster, new Pods(cluster), Number(name));
};
