// Every option is declared here and nowhere else. Flags, help, variables and the editor's settings follow from it.
import { resolve } from "node:path";
import { UserError } from "../platform/errors.ts";
import { COMMAND_NAMES, type CommandName } from "./commands.ts";
import { DEFAULT_FRAMES, DEFAULT_MODELS, DEFAULT_WORKERS } from "./defaults.ts";
import { list, number, oneOf, oneOrMore, path, text, toggle, type ValueType, whole } from "./values.ts";

interface Traits {
  /** The flag, where it is not the id with hyphens. */
  flag?: string;
  short?: string;
  /** A variable of the reference scripts that also sets it. */
  variable?: string;
  /** The editor's setting, under `captionReview.`. */
  setting?: string;
  /** The command or button that does the same in the editor, where no setting does. */
  inEditor?: string;
  /** `--resume` need not be told it again. */
  remembered?: boolean;
  /** The ids of the options that cannot be given with it. */
  conflicts?: string[];
  /** Its heading in `--help`. */
  heading?: string;
}

export interface OptionEntry<Value> extends Traits {
  type: ValueType<Value>;
  help: string;
  commands: CommandName[];
}

/** Gives a function that declares options of these commands. */
function optionOf(commands: CommandName[], shared: Traits = {}) {
  return <Value>(type: ValueType<Value>, help: string, own: Traits = {}): OptionEntry<Value> => ({
    type,
    help,
    commands,
    ...shared,
    ...own,
  });
}

const PAIRS: CommandName[] = ["run", "capture"];
const STAGES: CommandName[] = [...PAIRS, "gt"];
const TRIALS: CommandName[] = ["explain", "tune"];
const TWO_ARMS: CommandName[] = [...STAGES, ...TRIALS, "charxiv run", "doctor"];
const DECISIONS: CommandName[] = ["accept", "overrule"];
const STORED: CommandName[] = [...DECISIONS, "table", "show", "export"];
const CHARTS: CommandName[] = ["charxiv run", "charxiv grade", "charxiv report"];
const CHANGE_ONLY = ["base", "set", "preset", "refUrl", "hypUrl"];

const OWN_SERVERS = ["target", "gpus", "dockerHost"];

const remembered = true;
const anyRun = optionOf(COMMAND_NAMES.filter((name) => name !== "init" && name !== "cuts"));
const planned = optionOf([...STAGES, ...TRIALS, "index", "charxiv run"]);
const reviewing = optionOf([...PAIRS, "tune"]);
const change = optionOf([...TWO_ARMS, "index"], { heading: "The change", remembered });
const servers = optionOf([...TWO_ARMS, "index"], { heading: "The servers" });
const armServer = optionOf(TWO_ARMS, { heading: "The servers", remembered, conflicts: OWN_SERVERS });
const cluster = optionOf([...TWO_ARMS, "index"], { heading: "With --target kubernetes", remembered });
const truth = optionOf([...STAGES, "tune", "doctor"], { heading: "Ground truth", remembered });
const judging = optionOf(["run", ...TRIALS, "judge", "compare", "find", "charxiv run", "charxiv grade", "doctor"], {
  heading: "The judge",
  remembered,
});
const stored = optionOf(STORED);
const compare = optionOf(["compare"]);
const overrule = optionOf(["overrule"]);
const find = optionOf(["find"]);
const charts = optionOf(["charxiv run"]);
const oneModel = optionOf(["charxiv run"], { heading: "One model" });
const only = (...commands: CommandName[]): ReturnType<typeof optionOf> => optionOf(commands);

const LABELS_HELP = "people's labels of incidents: a CSV, SRT, WebVTT or JSON file, or a folder of them";
const seconds = number("seconds", "a number of seconds, up to 86400", (n) => n > 0 && n <= 86_400);
const share = number("loss", "a number between 0 and 1, such as 0.03", (n) => n > 0 && n < 1);
const countOrShare = number("n", "a whole number, or a share such as 0.1", (n) => n > 0 && (n < 1 || n % 1 === 0));

// biome-ignore format: a table, with one option a line
const DECLARED = {
  cwd: only()(path("folder"), "the folder to work in", { remembered }),
  folder: only()(path("folder"), "the run itself, where a name could mean a later one"),
  withoutFolder: only()(toggle, "the editor has no folder open, so there is no repository to check"),
  chosenScenes: only()(list("scene"), "the scenes whose videos were chosen in Find Moment"),
  chosenVideos: only()(list("file"), "those videos, in the same order"),
  scenes: only()(list("scene"), "the scenes to work on"),
  query: only()(list("word"), "what happens"),
  desc: anyRun(text("name"), "the run's name", { variable: "DESC" }),
  resultsRoot: anyRun(path("folder"), "the folder of runs (default: in the per-user store)",
    { variable: "RESULTS_ROOT", setting: "resultsRoot" }),
  dedupDir: only(...STAGES, ...TRIALS, "init", "doctor")(path("folder"), "the videos (default: videos)",
    { variable: "DEDUP_DIR", setting: "videos", remembered }),
  plan: planned(toggle, "print the plan and stop"),
  yes: planned(toggle, "start without asking", { short: "-y" }),
  resume: reviewing(text("run"), "go on with a run, adding any scenes and repeats given", { inEditor: "Resume Run" }),
  repeats: reviewing(whole(), "capture each pair this many times", { inEditor: "Extend Run" }),
  addVideo: reviewing(list("file"), "a video from outside the videos folder, as one more scene", { remembered }),
  allFootage: reviewing(toggle, "capture all footage, even once the verdict is sure",
    { remembered, inEditor: "Capture All Footage" }),
  noiseFloor: only(...PAIRS)(toggle, "capture REF against REF, to measure how much equal settings differ",
    { remembered, inEditor: "Measure the Noise Floor" }),
  queries: only("run", "tune", "compare", "find")(path(), "your own searches as JSON lines, to measure their recall",
    { remembered }),
  failOn: only("run", "tune", "table", "compare", "demo", ...CHARTS)(oneOf("verdict", "worse", "inconclusive"),
    "exit 1 on this verdict (inconclusive includes worse)"),

  base: change(text("rev"), "compare the working tree with this branch (default: the repository's default branch)",
    { setting: "base" }),
  set: change(list("KEY=VALUE"), "a setting for HYP; a lower-case key is a request field",
    { inEditor: "Review a Setting" }),
  try: only("tune")(list("KEY=a,b,c"), "a setting and the values to try; every combination is a candidate",
    { heading: "The change", remembered, inEditor: "Tune Settings" }),
  client: only("tune")(list("name"), "give the request fields that are tried only to this client (default: all)",
    { heading: "The change", remembered }),
  preset: change(oneOf("name", "frame-selection"), "a ready-made change", { inEditor: "Review a Setting" }),
  profile: change(list("name"), "review only this profile (default: all that the change reaches)",
    { inEditor: "Review a Profile" }),
  attest: change(list("name"), "vouch for a setting that cannot be seen to arrive, or for an unread FILE or FILE:LINE",
    { inEditor: "Attest" }),
  config: change(path(), "a trusted caption-review.yaml, in place of the base revision's", { setting: "config" }),
  modelPath: change(text("path"), "pin both arms' model", { variable: "MODEL_PATH" }),
  sfc: change(text("frames"), "frames for a static chunk (NVDS_FSELECT_STATIC_FRAME_COUNT)", { variable: "SFC" }),

  target: servers(oneOf("kind", "container", "compose", "kubernetes"),
    "default: the container if there is one, else Compose", { setting: "target", remembered }),
  rtviContainer: servers(text("name"), "the development container (default: rtvi_vlm-$USER)",
    { variable: "RTVI_CONTAINER", setting: "container.name", remembered }),
  vssRepoDir: servers(text("path"), "the repository inside it (default: /workspace)",
    { variable: "VSS_REPO_DIR", setting: "container.repository", remembered }),
  gpus: servers(oneOrMore("ids"), "run a Compose copy on each of these GPUs, such as 0,1",
    { setting: "docker.gpus", remembered }),
  dockerHost: servers(oneOrMore("host"), "an engine to use, by URL or context (default: the docker CLI's)",
    { setting: "docker.hosts", remembered }),
  keepDeployed: servers(toggle, "leave a deployed Compose service running beside the throw-away one", { remembered }),
  startTimeout: servers(seconds, "give up on a start whose log is silent this long (default: 1200)",
    { setting: "servers.startTimeout" }),
  stallTimeout: servers(seconds, "give up when no chunk arrives for this long (default: 600)", { setting: "servers.stallTimeout" }),
  requestsAtOnce: only(...PAIRS, ...TRIALS)(whole(), "how many parts of a video a server gets at once (default: 16)",
    { remembered, setting: "servers.requestsAtOnce" }),
  allowUnsafe: servers(toggle, "consent to what the plan lists as unsafe", { inEditor: "Allow and Start" }),
  refUrl: armServer(oneOrMore("url"), "a running server without the change; several are paired with HYP's in order", { setting: "servers.ref" }),
  hypUrl: armServer(oneOrMore("url"), "a running server with the change", { setting: "servers.hyp" }),
  visionModel: optionOf([...TWO_ARMS, "index"], { heading: "The servers", remembered })(text("model"),
    "the model to ask, where those are OpenAI-compatible vision servers (default: the one that they list)",
    { setting: "servers.visionModel" }),
  url: only("index")(oneOrMore("url"), "a running server", { setting: "servers.hyp", conflicts: OWN_SERVERS }),
  again: only("index")(toggle, "caption it even if it has been indexed"),

  kubeconfig: cluster(path(), "default: kubectl's own", { setting: "kubernetes.kubeconfig" }),
  kubeContext: cluster(text("name"), "default: the current context", { setting: "kubernetes.context" }),
  namespace: cluster(text("name"), "default: the context's", { setting: "kubernetes.namespace" }),
  workers: cluster(whole(1, 256), "the most pods that run at once (default: 1)", { setting: "kubernetes.workers" }),
  modelCache: cluster(text("claim"), 'a volume claim that keeps models between runs, or "none" (default: one for the run)',
    { setting: "kubernetes.modelCache" }),
  podDeadline: cluster(whole(5, 86_400), "seconds that a pod outlives a review that was killed (default: 600)",
    { setting: "kubernetes.podDeadline" }),
  helmRelease: cluster(text("name"), "the live release, where the chart names other services after it",
    { setting: "kubernetes.helmRelease" }),
  helmValues: cluster(path(), "the values that your install adds, for both arms", { setting: "kubernetes.helmValues" }),

  gtModel: truth(text("model"), `the vision model that makes ground truth (default: ${DEFAULT_MODELS.openai})`,
    { setting: "groundTruth.model" }),
  gtEndpoint: truth(text("url"), "an OpenAI-compatible API for that model (default: OpenAI's)",
    { setting: "groundTruth.endpoint" }),
  gtFrames: truth(whole(1, 512), `frames a chunk for that model (default: ${DEFAULT_FRAMES})`,
    { setting: "groundTruth.frames" }),
  gtUrl: truth(oneOrMore("url"), "a running RT-VLM that makes it instead", { setting: "servers.groundTruth" }),
  gtSrc: only(...STAGES, "tune", "judge", "table")(text("run"), "reuse this run's ground truth",
    { variable: "GT_SRC", remembered }),
  labels: truth(path("path"), LABELS_HELP, { setting: "labels" }),
  labelsToScore: only("judge", "table", "compare")(path("path"), LABELS_HELP, { flag: "--labels", inEditor: "Mark an incident" }),
  refreshGt: only("gt")(toggle, "make it again, in place of what the store has"),

  judge: judging(oneOf("kind", "claude", "openai", "anthropic", "offline"),
    "default: claude when installed, else offline; find uses none", { setting: "judge.kind" }),
  judgeModel: judging(text("model"), "the judge's model", { setting: "judge.model" }),
  judgeUrl: judging(text("url"), "the base URL of the judge's API", { setting: "judge.url" }),
  maxWorkers: judging(whole(), `judge calls in flight (default: ${DEFAULT_WORKERS})`,
    { variable: "MAX_WORKERS", setting: "judge.workers", remembered: false }),

  group: only(...STORED, "explain", "find", "judge", "frames")(whole(), "which group of the review, as its report numbers them"),
  hypVer: only(...STORED, "run", "judge")(text("vN"), "which HYP version to score (default: the highest)",
    { variable: "HYP_VER" }),
  baseline: only(...STORED, "run")(text("run"), "add the incremental table against this run",
    { variable: "BASELINE", inEditor: "Compare with a Baseline" }),
  storedJudge: stored(text("name"), "whose stored judgements to use (default: the last judge)",
    { flag: "--judge", inEditor: "Switch Judge" }),
  storedJudgeModel: stored(text("model"), "the same, by model", { flag: "--judge-model" }),
  against: only("frames")(text("run"), "compare with the same arm of this run"),
  arm: only("frames", "overrule")(oneOf("arm", "ref", "hyp"), "whose frames or item (default: hyp)"),
  chunk: only(...DECISIONS, "show")(whole(0), "the chunk's id; show takes the worst by default"),
  repeat: only("overrule", "show")(whole(), "the repeat (default: 1)"),
  note: only(...DECISIONS)(text("text"), "why; shown in the report"),
  withdraw: only(...DECISIONS)(toggle, "take back this chunk's decision, or those on the items given"),
  section: overrule(oneOf("name", "entities", "events", "criticalEvents"), "which list (default: events)"),
  truth: overrule(whole(), "the GT item's number, as `show` prints it"),
  candidate: overrule(whole(), "the arm's item's number"),
  noMatch: overrule(toggle, "remove the match instead of adding it"),
  format: only("export")(oneOf("format", "comment", "html", "json", "srt", "xml", "edl"),
    "json, srt, xml and edl hold the regressed chunks"),
  out: only("export")(path(), "where to write; its ending sets the format (default: the comment, on stdout)"),
  fps: only("export", "find")(text("rate"), "the frame rate, where there is no video to take it from"),

  gt: compare(path(), "the ground truth; answers need none if there are labels"),
  ref: compare(path(), "captions without the change"),
  hyp: compare(path(), "captions with the change"),
  context: compare(text("text"), "what the camera watches, for a model judge"),
  incident: compare(list("words"), "a kind of incident to look for in prose, such as \"spill\""),
  margin: compare(share, "the loss in the score that a pass rules out (default: 0.03)"),
  scene: only("compare", "find")(text("name"), "the one scene; compare names it after the GT file's folder by default"),
  video: only("compare", "find")(path(), "the footage of the captions; alone, find searches it as index captioned it"),

  searchedArm: find(oneOf("arm", "hyp", "ref", "gt"), "which captions of the run (default: hyp)", { flag: "--arm" }),
  captions: find(path(), "search a caption file, not the latest run"),
  scenesFile: find(path(), "search a JSON Lines file of scenes",
    { flag: "--scenes", conflicts: ["captions", "video", "subtitles"] }),
  subtitles: find(path(), "dialogue as SRT or WebVTT (default: the file beside the video)"),
  top: find(whole(), "how many hits (default: 3)"),
  trace: find(toggle, "show the plan, and why candidates were dropped", { conflicts: ["queries"] }),
  export: find(path(), "write the full matches, or else the best hit, as .json, .srt, .xml or .edl",
    { conflicts: ["queries"] }),
  noSnap: find(toggle, "keep the edges off nearby cuts"),

  data: optionOf(CHARTS)(path("path"), 'CharXiv\'s folder or parquet file, or "demo" (default: the downloaded copy)',
    { setting: "charxivData" }),
  split: charts(oneOf("name", "val", "validation", "test"), "default: val; test has no answers, so it gives no score"),
  limit: charts(countOrShare, "ask the first n questions of each subset, or a share such as 0.1"),
  evalBatchSize: charts(whole(), "questions in flight (default: 8 for RT-VLM, else 32)"),
  download: charts(toggle, "fetch the charts from Hugging Face without asking", { inEditor: "Allow and Start" }),
  demo: charts(toggle, "drawn charts and two simulators",
    { remembered, inEditor: "Demo", conflicts: [...CHANGE_ONLY, "data", "model"] }),
  model: oneModel(text("id"), "the model to ask", { remembered, conflicts: [...CHANGE_ONLY, "failOn"] }),
  apiUrl: oneModel(text("url"), "its OpenAI-compatible API, such as http://localhost:8000/v1", { remembered }),
  apiKey: oneModel(text("key"), "its key (or set CAPTION_REVIEW_MODEL_KEY)"),
  responses: only("charxiv grade")(path(), "a gen file: one model's, or REF's"),
  hypResponses: only("charxiv grade")(path(), "HYP's gen file"),
  scores: only("charxiv report")(path(), "a scores file: one model's, or REF's"),
  hypScores: only("charxiv report")(path(), "HYP's scores file"),

  harmless: only("demo")(toggle, "review the sample PR that does no harm"),
  alerts: only("demo")(toggle, "review the sample PR of an alert rule, against labels", { conflicts: ["harmless"] }),
  several: only("demo")(toggle, "review the sample PR of several settings, one of which does harm",
    { conflicts: ["harmless", "alerts"] }),
  noOpen: only("demo")(toggle, "do not open the result in VS Code"),
  deep: only("doctor")(toggle, "also start a server and caption one chunk", { inEditor: "Caption one chunk" }),
  live: only("doctor")(toggle, "also make one judge call", { inEditor: "Make one judge call" }),
};

export type OptionId = keyof typeof DECLARED;
type Values = { [Id in OptionId]: (typeof DECLARED)[Id] extends OptionEntry<infer Value> ? Value : never };

/** What the user asked for. It does not say whether by flag, variable, editor setting or stored run. */
export type Spec = Partial<Values>;

export const OPTIONS: { [Id in OptionId]: OptionEntry<Values[Id]> } = DECLARED;
export const OPTION_IDS = Object.keys(OPTIONS).filter((id): id is OptionId => id in OPTIONS);

export function optionsOf(command: CommandName): OptionId[] {
  return OPTION_IDS.filter((id) => OPTIONS[id].commands.includes(command));
}

/** Checks outside values, keyed by option id, and drops other keys. `name` says where a wrong one was given. */
export function parseSpec(given: unknown, name: (id: OptionId) => string = (id) => `The stored option ${id}`): Spec {
  const values = new Map(Object.entries(given ?? {}));
  const spec: Spec = {};
  function read<Id extends OptionId>(id: Id): void {
    const { type } = OPTIONS[id];
    spec[id] = type.read(values.get(id));
    if (spec[id] === undefined)
      throw new UserError(`${name(id)} is ${JSON.stringify(values.get(id))}.`, `Give ${type.wanted}.`);
  }
  for (const id of OPTION_IDS) if (values.get(id) != null) read(id);
  return spec;
}

/** Fills in what the environment sets and the spec leaves open. As in a shell script, an empty variable is unset. */
export function withVariables(command: CommandName, spec: Spec): Spec {
  const open = optionsOf(command).filter((id) => spec[id] === undefined);
  const variableOf = (id: OptionId): string => OPTIONS[id].variable ?? "";
  return {
    ...spec,
    ...parseSpec(Object.fromEntries(open.map((id) => [id, process.env[variableOf(id)] || undefined])), variableOf),
  };
}

/** What `--resume` need not be told again, with paths that hold in any folder. */
export function rememberedPart(spec: Spec, cwd: string): Spec {
  const entries = OPTION_IDS.filter((id) => OPTIONS[id].remembered).map((id) => {
    const value = spec[id];
    return [id, value && OPTIONS[id].type.isPath ? resolve(cwd, String(value)) : value];
  });
  return { ...parseSpec(Object.fromEntries(entries)), cwd: resolve(cwd) };
}
