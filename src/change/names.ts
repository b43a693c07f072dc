// RT-VLM's own names, on the host's side or the server's.

/** Its service, chart or image. */
export const RT_VLM_NAME = /rt(vi)?[-_]?vlm/i;

/** A variable meant for RT-VLM, as opposed to another service of the deployment. */
export const RT_VLM_VARIABLE =
  /\b(RTVI_(VLM|VLLM|EXTRA|ADD|TIMESTAMP|VIDEO|ENABLE|QWEN)_|VLM_(DEFAULT|USE_FPS|INPUT|SYSTEM|MODEL_TO_USE|MAX|VIDEO|BATCH)|VLLM_|VIA_(VLM|EVS)_|NVDS_FSELECT_|FSELECT_|CHOOSE_FSELECT|REMOTE_VIDEO_INPUT|MODEL_PATH)/;

/** Chooses the model. A development container keeps its own unless the change touches one of these. */
export const MODEL_VARIABLE =
  /^(MODEL_PATH|MODEL_IMPLEMENTATION_PATH|VLM_MODEL_TO_USE|VLM_TRUST_REMOTE_CODE|RTVI_MODEL_PATH_ALLOWLIST|VIA_VLM_\w+)$/;

/** Says where captions and metrics go once they are made, so it has no bearing on them. */
export const DELIVERY_VARIABLE = /KAFKA|REDIS|OTEL|_BUS(_|$)|_TOPIC$|_PORT$/;

/** Ties a server to its machine. A development container keeps its own unless the change is to one of these. */
export const PLUMBING_VARIABLE = new RegExp(
  `${DELIVERY_VARIABLE.source}|_DIR$|^(NVIDIA_VISIBLE_DEVICES|NUM_GPUS|VLLM_ROOT|MODE|PATH|HOME)$|^COMPOSE_|^DOCKER_`,
);

/** Words that only a program which sends requests to RT-VLM, or its config, has a use for. */
export const REQUEST_WORD =
  /generate_captions|num_frames_per_|use_fps_for_chunking|vlm_input_(width|height)|vlm_prompt|PROMPT_VLM|mm_processor_kwargs|media_io_kwargs/i;

/** Compose fields that place a service in its deployment. They have no bearing on captions, and no review applies them. */
export const PLUMBING_FIELDS =
  "container_name hostname ports restart healthcheck labels logging scale mac_address".split(" ");

/** The same among a chart's values. */
export const PLACEMENT_VALUE =
  /^(ingress|service|serviceAccount|replicas|waitFor\w+|\w*[pP]robes?|\w*([aA]nnotations|[lL]abels)|\w*[nN]ameOverride|nodeSelector|affinity|tolerations|(global\.)?imagePullSecrets|image\.pullPolicy|kafka\w+|redis\w+)(\.|$)/;

/** The Compose field, or the chart's values, that choose the image. */
export const IMAGE_FIELD = /^(image(\.(registry|repository|tag|digest))?|global\.container_(prefix|tag))$/;

export const FRAMES_VARIABLE = "VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK";
export const FRAMES_FIELD = "num_frames_per_second_or_fixed_frames_chunk";

/** The limits of the agent's `video_understanding` tool, where its config leaves them out. */
export const TOOL_LIMITS = { max_frames: 24, max_fps: 2, max_pixels: 345_600 };

/** A request field wins over its variable. */
export const MASKING_FIELD: Record<string, string> = {
  [FRAMES_VARIABLE]: FRAMES_FIELD,
  VLM_USE_FPS_FOR_CHUNKING: FRAMES_FIELD,
  VLM_INPUT_WIDTH: "vlm_input_width",
  VLM_INPUT_HEIGHT: "vlm_input_height",
  VLM_SYSTEM_PROMPT: "system_prompt",
};

export const START_SCRIPT = "start_rtvi_vlm.sh";
