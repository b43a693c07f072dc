// One arm's server, from its Job's creation to its end.
import { RtvlmClient } from "../../capture/client.ts";
import { poll } from "../../capture/poll.ts";
import { type Server, WorkerLost } from "../../capture/target.ts";
import type { UserError } from "../../platform/errors.ts";
import type { ArmPod } from "./arm-pod.ts";
import { type Cluster, quoted } from "./cluster.ts";
import { JOB_LABEL, type LeasedJob } from "./objects.ts";
import { followLog } from "./pod-log.ts";
import type { PodState, Pods } from "./pods.ts";
import { type Ending, Event, endingOf, lossOf, obstacleOf, podDeleted, waitOf } from "./trouble.ts";
import { openTunnel, type Tunnel } from "./tunnel.ts";

/** One turn of the wait for a start asks three questions, which one look answers. */
const FRESH_MS = 100;
const BETWEEN_EVENT_LOOKS_MS = 2000;
/** The kubelet reports an exit a moment after the server's sockets have closed. */
const REPORT_SECONDS = 5;
const LOG_LAG_SECONDS = 10;
const JUST_NOW_MS = 60_000;
const LAST_LINES = 40;
/** A worker whose GPU was taken between two of its pods looks for another node after this long. */
const WAIT_FOR_OWN_NODE_MS = 60_000;

export class PodServer implements Server {
  /** Set once the server runs. */
  node: string | null = null;
  /** The cluster has taken its pod away. */
  isLost = false;
  readonly logLag: number | undefined;
  private unread = "";
  private readonly closing = new AbortController();
  private readonly began = Date.now();
  private state: PodState | undefined;
  private lookedAt = 0;
  private events: Event[] = [];
  private eventsAt = Date.now();
  private tunnel: Tunnel | null = null;
  private readyAt: number | null = null;
  private ended: Ending | null = null;

  constructor(
    private readonly cluster: Cluster,
    private readonly pods: Pods,
    private readonly job: LeasedJob,
    private readonly arm: ArmPod,
    private readonly pinnedTo: string | null,
  ) {
    // At these levels the server logs no request, so there is no line to wait for.
    this.logLag = /^(warn|error|critical|fatal)/i.test(arm.env.LOG_LEVEL ?? "") ? undefined : LOG_LAG_SECONDS;
  }

  // These are properties, since a ready server is a copy of this object.
  url = async (): Promise<string | null> => {
    const state = await this.look();
    const isRunning = state?.status.containerStatuses.some(
      ({ name, state }) => name === this.arm.server && state.running,
    );
    if (state && isRunning && !this.tunnel) await this.attach(state);
    if (this.tunnel) return this.tunnel.url;
    await this.readEvents();
    // The pod came and went between two looks.
    if (this.events.some(({ reason }) => /^(BackoffLimit|Deadline)Exceeded$/.test(reason)))
      throw podDeleted(`of Job ${this.job.name}`);
    const obstacle = obstacleOf(state, this.events, this.arm.pod, this.cluster.place.namespace);
    if (obstacle) throw obstacle;
    return null;
  };

  waiting = async (): Promise<UserError | null> => {
    const cause = waitOf(await this.look(), this.events);
    if (cause && this.pinnedTo && Date.now() - this.began > WAIT_FOR_OWN_NODE_MS)
      throw new WorkerLost(`Node ${this.pinnedTo} has no room for the next pod. ${cause.reason}`, cause.nextStep);
    return cause;
  };

  ending = async (): Promise<string | null> => {
    const find = async (): Promise<Ending | null> => {
      const state = await this.look();
      return state ? endingOf(state, this.arm.pod, this.arm.server) : null;
    };
    if (!this.ended) {
      if (this.readyAt) this.lookedAt = 0;
      this.ended = (await find()) ?? ((await this.hasFallenSilent()) ? await poll(find, REPORT_SECONDS) : null);
      if (this.ended) await this.readLastLines(this.ended.container);
    }
    return this.ended?.how ?? null;
  };

  remedy = (): string | undefined => this.ended?.nextStep;

  /** Seeing the process's own would need the right to run commands in every pod of the namespace. */
  environment = async (): Promise<Record<string, string>> => {
    this.readyAt = Date.now();
    return this.arm.env;
  };

  takeLog(): string {
    const news = this.unread;
    this.unread = "";
    return news;
  }

  close(): void {
    this.closing.abort();
  }

  private async look(): Promise<PodState | undefined> {
    if (Date.now() - this.lookedAt > FRESH_MS) {
      const [state] = await this.pods.labelled({ [JOB_LABEL]: this.job.name });
      const name = this.state?.metadata.name;
      if (name ? state?.metadata.name !== name : this.job.isGone) throw podDeleted(name ?? `of Job ${this.job.name}`);
      [this.state, this.lookedAt] = [state, Date.now()];
    }
    const loss = this.state && lossOf(this.state);
    this.isLost ||= Boolean(loss);
    if (loss) throw loss;
    return this.state;
  }

  private async attach({ metadata: { name: pod }, spec }: PodState): Promise<void> {
    const { signal } = this.closing;
    this.node = spec.nodeName ?? null;
    this.tunnel = await openTunnel(this.cluster, pod, this.arm.port, signal);
    const onLine = (line: string): void => {
      this.unread += `${line}\n`;
    };
    void followLog(this.cluster, { pod, container: this.arm.server }, onLine, signal);
  }

  /** Until the server runs, the events of its pod or Job stand in for its log. */
  private async readEvents(): Promise<void> {
    if (Date.now() - this.eventsAt < BETWEEN_EVENT_LOOKS_MS) return;
    const about = `--field-selector=involvedObject.name=${this.state?.metadata.name ?? this.job.name}`;
    const events = await this.cluster.list("events", Event, about).catch(() => this.events);
    const isNew = ({ message }: Event): boolean => !this.events.some((known) => known.message === message);
    if (this.state?.spec.nodeName)
      for (const { message } of events.filter(isNew)) this.unread += `${quoted(message)}\n`;
    [this.events, this.eventsAt] = [events, Date.now()];
  }

  /** A server that still answers was not at fault if the way to it has just broken. */
  private async hasFallenSilent(): Promise<boolean> {
    const { readyAt, tunnel } = this;
    if (!readyAt || !tunnel) return false;
    try {
      await new RtvlmClient(tunnel.url).checkReady(AbortSignal.timeout(REPORT_SECONDS * 1000));
    } catch {
      return true;
    }
    if (tunnel.brokeAt < Math.max(readyAt, Date.now() - JUST_NOW_MS)) return false;
    throw new WorkerLost(
      `The port-forward to pod ${this.state?.metadata.name} broke.`,
      "Check the network, then resume the run.",
    );
  }

  /** They say why, and a container may end before its log is followed that far. */
  private async readLastLines(container: string): Promise<void> {
    const args = ["logs", this.state?.metadata.name ?? "", `--container=${container}`, `--tail=${LAST_LINES}`];
    const { stdout } = await this.cluster.run(args).catch(() => ({ stdout: "" }));
    this.close();
    if (!this.unread.endsWith(`${stdout}\n`)) this.unread += `${stdout}\n`;
  }
}
