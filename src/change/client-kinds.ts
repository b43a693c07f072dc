// The blueprint's clients of RT-VLM: which keys of their configs become which request fields, and what they send
// for a key that is left out.
import { fieldEntry, type Section } from "./client-config.ts";
import { FRAMES_FIELD, TOOL_LIMITS } from "./names.ts";
import type { Entry } from "./variables.ts";

type Fields = Record<string, Entry | undefined>;

export interface ClientReading {
  name: string;
  /** In rising priority. */
  fields: Fields[];
  /** The parts of its config in which any key that did not become a field may still shape the request. */
  sections: Section[];
  /** Parts that are named after RT-VLM, but only say how it is reached. */
  idle?: Section[];
  /** Its replies are answers to a question, not descriptions. */
  answers?: boolean;
}

const SAMPLING = ["temperature", "top_p", "top_k", "seed", "max_tokens"];
const SIZE = ["vlm_input_width", "vlm_input_height"];
const CHUNKING = ["chunk_duration", "chunk_overlap_duration"];
const FPS = "use_fps_for_chunking";
const RULE_FIELDS = [
  ...["prompt", "system_prompt", FRAMES_FIELD, FPS, ...SIZE, ...CHUNKING, ...SAMPLING],
  ...["enable_reasoning", "enable_audio", "ignore_eos", "mm_processor_kwargs", "response_format"],
];

export function constants(values: Record<string, unknown>): Fields {
  return Object.fromEntries(Object.entries(values).map(([field, value]) => [field, fieldEntry(value)]));
}

/** `keys` gives the key of each field, with a dot for each level. */
export function renamed(section: Section, keys: Record<string, string>): Fields {
  return Object.fromEntries(
    Object.entries(keys).map(([field, key]) => [field, section.at(...key.split(".")).entry(field)]),
  );
}

function named(section: Section, fields: string[], prefix = ""): Fields {
  return renamed(section, Object.fromEntries(fields.map((field) => [field, prefix + field])));
}

function functionsOf(config: Section, type: string): Section[] {
  return config
    .at("functions")
    .children()
    .filter((tool) => (tool.at("_type").value ?? tool.key) === type);
}

export function agentClients(config: Section): ClientReading[] {
  const model = config.at("llms", "rtvi_vlm");
  const body = model.at("model_kwargs", "extra_body");
  const sent = [
    named(model, SAMPLING),
    named(model.at("model_kwargs"), SAMPLING),
    named(
      body,
      body.children().map(({ key }) => key),
    ),
  ];
  const [tool, ...otherTools] = functionsOf(config, "video_understanding");
  const agent = (name: string, own?: Section): ClientReading => ({
    name,
    fields: [...sent, own ? named(own, ["system_prompt"]) : {}],
    sections: own ? [model, own] : [model],
  });
  const summariser = (type: string, frames: number): ClientReading[] =>
    functionsOf(config, type).map((section) => ({
      name: section.key,
      fields: [
        constants({ chunk_duration: 10, [FRAMES_FIELD]: frames, [FPS]: false }),
        named(section, ["chunk_duration", FPS, "enable_audio", ...SIZE, ...SAMPLING]),
        renamed(section, { [FRAMES_FIELD]: "num_frames_per_chunk" }),
      ],
      sections: [section],
    }));
  const alerts = functionsOf(config, "rtvi_vlm_alert").map((section) => ({
    name: section.key,
    fields: [
      constants({ chunk_duration: 20, [FRAMES_FIELD]: 1, [FPS]: true, vlm_input_width: 256, vlm_input_height: 256 }),
      named(section, ["prompt", "system_prompt", "enable_reasoning", ...CHUNKING, ...SIZE], "default_"),
      renamed(section, { [FRAMES_FIELD]: "default_fps" }),
    ],
    sections: [section],
  }));
  return [
    agent("agent", tool),
    ...otherTools.map((other) => agent(other.key, other)),
    ...summariser("lvs_video_understanding", 20),
    ...summariser("lvs_config_media", 10),
    ...alerts,
  ];
}

/** The tool's limits shape a request only where `vlm_name` sends it past RT-VLM, which is chosen at deployment. */
export function agentClientsOnVisionServer(config: Section): ClientReading[] {
  const tools = functionsOf(config, "video_understanding");
  const routeOf = (tool: Section): string => tool.at("vlm_name").text || "rtvi_vlm";
  const direct = tools.map((tool): ClientReading => {
    const models = routeOf(tool) === "rtvi_vlm" ? [] : [config.at("llms", routeOf(tool))];
    return {
      name: `${tool.key} without RT-VLM`,
      fields: [
        constants({ ...TOOL_LIMITS, system_prompt: "" }),
        ...models.flatMap((model) => [named(model, SAMPLING), named(model.at("model_kwargs"), SAMPLING)]),
        named(tool, [...Object.keys(TOOL_LIMITS), "system_prompt"]),
      ],
      sections: [tool, ...models],
    };
  });
  const bypassing = tools.filter((tool) => routeOf(tool) !== "rtvi_vlm").map(({ place }) => place.join());
  const isUsed = ({ sections }: ClientReading): boolean =>
    !sections.some(({ place }) => bypassing.includes(place.join()));
  return [...agentClients(config).filter(isUsed), ...direct];
}

export function alertRules(config: Section): ClientReading[] {
  const usual = constants({
    ...{ chunk_duration: 30, chunk_overlap_duration: 5, [FRAMES_FIELD]: 10, [FPS]: true },
    ...{ vlm_input_width: 256, vlm_input_height: 256, enable_reasoning: true },
  });
  return config
    .at("always_on_rules")
    .children()
    .map((rule) => ({
      name: `alert rule ${rule.key}`,
      fields: [usual, named(rule.at("always_on_params"), RULE_FIELDS)],
      sections: [rule],
      answers: true,
    }));
}

function pixelLimits(vlm: Section): Entry | undefined {
  const { shortest_edge: least, longest_edge: most } = renamed(vlm, {
    shortest_edge: "min_pixels",
    longest_edge: "max_pixels",
  });
  const written = most ?? least;
  const size = { shortest_edge: Number(least?.value ?? 1568), longest_edge: Number(most?.value ?? 345_600) };
  return (
    written && { ...fieldEntry({ size }, written.source), uses: [least, most].flatMap((limit) => limit?.uses ?? []) }
  );
}

/** `alertTypes` is the file of prompts beside the verifier's config. */
export function verifierClients(config: Section, alertTypes: Section): ClientReading[] {
  const vlm = config.at("vlm");
  const perSecond = vlm.at("enable_sampling").entry(FPS) ?? fieldEntry(false);
  const byRate = perSecond.value === "true";
  const fields = [
    constants({ [FRAMES_FIELD]: byRate ? 4 : 10 }),
    { [FPS]: perSecond, mm_processor_kwargs: pixelLimits(vlm) },
    renamed(vlm, { [FRAMES_FIELD]: byRate ? "sampling_fps" : "num_frames" }),
    renamed(config, { chunk_duration: "vst_config.segment_duration_seconds" }),
    named(vlm, SAMPLING),
  ];
  const clip = ["segment_duration_seconds", "segment_anchor", "add_overlay"].map((key) => config.at("vst_config", key));
  const sections = [vlm, config.at("rtvi_vlm", "default_model"), config.at("prompt"), ...clip];
  const idle = [config.at("rtvi_vlm")];
  const alerts = alertTypes.at("alerts").children();
  if (alerts.length === 0) return [{ name: "verifier", fields, sections, idle }];
  return alerts.map((alert) => ({
    name: `verifier of ${alert.key}`,
    fields: [...fields, renamed(alert, { prompt: "prompts.user", system_prompt: "prompts.system" })],
    sections: [...sections, alert],
    idle,
    answers: true,
  }));
}
