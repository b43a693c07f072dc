// RT-VLM's own names, on the host's side or the server's.

/** A variable meant for RT-VLM, as opposed to another service of the deployment. */
export const RT_VLM_VARIABLE =
  /\b(RTVI_(VLM|VLLM|EXTRA|ADD|TIMESTAMP|VIDEO|ENABLE|QWEN)_|VLM_(DEFAULT|USE_FPS|INPUT|SYSTEM|MODEL_TO_USE|MAX|VIDEO|BATCH)|VLLM_|VIA_(VLM|EVS)_|NVDS_FSELECT_|FSELECT_|CHOOSE_FSELECT|REMOTE_VIDEO_INPUT|MODEL_PATH)/;

/** Chooses the model. A development container keeps its own unless the change touches one of these. */
export const MODEL_VARIABLE =
  /^(MODEL_PATH|MODEL_IMPLEMENTATION_PATH|VLM_MODEL_TO_USE|VLM_TRUST_REMOTE_CODE|RTVI_MODEL_PATH_ALLOWLIST|VIA_VLM_\w+)$/;

/** Ties a server to its deployment, and has no bearing on captions. */
export const PLUMBING_VARIABLE =
  /KAFKA|REDIS|OTEL|_BUS(_|$)|_TOPIC$|_PORT$|_DIR$|^(NVIDIA_VISIBLE_DEVICES|NUM_GPUS|VLLM_ROOT|MODE|PATH|HOME)$|^COMPOSE_|^DOCKER_/;

/** Compose fields that place a service in its deployment. They have no bearing on captions, and no review applies them. */
export const PLUMBING_FIELDS =
  "container_name hostname ports restart healthcheck labels logging scale mac_address".split(" ");

export const FRAMES_VARIABLE = "VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK";
export const FRAMES_FIELD = "num_frames_per_second_or_fixed_frames_chunk";
export const START_SCRIPT = "start_rtvi_vlm.sh";
