// A repository in the layout of NVIDIA's VSS blueprint, with two Compose profiles, a chart and RT-VLM's clients.
import { dirname } from "node:path";
import { findProgram } from "../support/harness.ts";
import { useEnvironment } from "./repository.ts";

const DOCKER = "deploy/docker";
export const PROFILES = { alerts: `${DOCKER}/profiles/dev-profile-alerts`, lvs: `${DOCKER}/profiles/dev-profile-lvs` };
export const ROOT_COMPOSE = `${DOCKER}/compose.yml`;
export const SERVICE = `${DOCKER}/services/rtvi/rtvi-vlm-docker-compose.yml`;
export const SHARED_ENV = `${DOCKER}/services/rtvi/rtvi.env`;
export const AGENT = `${PROFILES.lvs}/vss-agent/configs/config.yml`;
export const RULES = `${PROFILES.alerts}/vlm-as-verifier/realtime-config.yml`;
export const VERIFIER = `${PROFILES.alerts}/vlm-as-verifier/configs/config.yml`;
export const SCRIPT = `${DOCKER}/scripts/dev-profile.sh`;
export const CHART = "deploy/helm/rtvi-vlm";

const profile = (folder: string, frames: number) => ({
  [`${folder}/.env`]: `COMPOSE_PROJECT_NAME=mdx
LLM_NAME=small
RTVI_VLM_FRAMES=${frames}
`,
  [`${folder}/overrides.env`]: `# Copied to generated.env
VLM_NAME=nim_reasoner_1
RTVI_VLM_MODEL_PATH='ngc:nim/reasoner:1'
RTVI_VLM_OPENAI_MODEL_DEPLOYMENT_NAME=\${VLM_NAME}
RTVI_VLLM_GPU_MEMORY_UTILIZATION=''
RTVI_VLM_MAX_MODEL_LEN=20000
COMPOSE_PROFILES=agent,rtvi-vlm
`,
});

export const SMALL_BLUEPRINT: Record<string, string> = {
  ".gitignore": "videos\ngenerated.env\nuser-overrides.env\n",
  [ROOT_COMPOSE]: `include:
  - path: ./services/rtvi/rtvi-vlm-docker-compose.yml
    env_file: ./services/rtvi/rtvi.env
  - path: ./services/agent/compose.yml
`,
  [SHARED_ENV]: `RTVI_VLM_KAFKA_ENABLED=true
VLM_VIDEO_PRUNING_RATE=0.1
RTVI_EMBED_BATCH_SIZE=4
`,
  [SERVICE]: `services:
  rtvi-vlm:
    image: example/vss-rt-vlm:\${VSS_RT_VLM_TAG:-3.2.1}
    profiles: [rtvi-vlm]
    shm_size: 16gb
    ports:
      - "8018:8000"
    environment:
      VLM_MODEL_TO_USE: cosmos-reason3
      MODEL_PATH: "\${RTVI_VLM_MODEL_PATH:-ngc:nim/reasoner:0}"
      VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME: "\${RTVI_VLM_OPENAI_MODEL_DEPLOYMENT_NAME:-}"
      OPENAI_API_KEY: "\${OPENAI_API_KEY:-NOAPIKEYSET}"
      VLLM_GPU_MEMORY_UTILIZATION: "\${RTVI_VLLM_GPU_MEMORY_UTILIZATION:-}"
      VLM_MAX_MODEL_LEN: "\${RTVI_VLM_MAX_MODEL_LEN:-32768}"
      VLM_BATCH_SIZE: "\${RTVI_VLM_BATCH_SIZE:-4}"
      VLM_VIDEO_PRUNING_RATE: "\${VLM_VIDEO_PRUNING_RATE:-}"
      VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK: "\${RTVI_VLM_FRAMES:-20}"
      KAFKA_ENABLED: "\${RTVI_VLM_KAFKA_ENABLED:-false}"
`,
  [`${DOCKER}/services/agent/compose.yml`]: `services:
  agent:
    image: example/agent:1
    profiles: [agent]
    environment:
      LLM: "\${LLM_NAME}"
      WORKERS: 4
`,
  ...profile(PROFILES.alerts, 8),
  ...profile(PROFILES.lvs, 16),
  [AGENT]: `general:
  port: 8100
functions:
  lvs_video_understanding:
    _type: lvs_video_understanding
    chunk_duration: 10
    num_frames_per_chunk: 20
    vlm_input_width: 1280
    vlm_input_height: 720
  lvs_config_media:
    _type: lvs_config_media
    chunk_duration: 10
llms:
  other_llm:
    max_tokens: 512
  rtvi_vlm:
    _type: openai
    temperature: 0.2
`,
  [RULES]: `always_on_rules:
  - rule_id: ladder
    always_on_params:
      prompt: "Is anyone on a ladder? Answer yes or no."
      vlm_input_width: 256
      vlm_input_height: 256
`,
  [VERIFIER]: `alert_agent:
  workers: 2
vlm:
  max_tokens: 2048
  num_frames: 5
rtvi_vlm:
  timeout: 10
`,
  [SCRIPT]: `#!/bin/bash
# Writes generated.env
model_length() {
  echo "20480"
}
set_env_var RTVI_VLM_MAX_MODEL_LEN "$(model_length)"
`,
  [`${CHART}/Chart.yaml`]: "apiVersion: v2\nname: vss-rtvi-vlm\nversion: 3.2.0\n",
  [`${CHART}/values.yaml`]: `enabled: true
replicas: 1
useSharedNim: false
modelPath: ngc:nim/reasoner:1
image:
  repository: example/vss-rt-vlm
  tag: 3.2.1
env:
  - name: OPENAI_API_KEY
    value: NOAPIKEYSET
  - name: VLM_MODEL_TO_USE
    value: cosmos-reason3
  - name: VLM_INPUT_WIDTH
    value: "608"
`,
  [`${CHART}/templates/deployment.yaml`]: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: vss-rtvi-vlm
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      containers:
        - name: vss-rtvi-vlm
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
          args: ["--workers", "2"]
          env:
            - name: MODEL_PATH
              value: {{ ternary "none" .Values.modelPath .Values.useSharedNim | quote }}
            - name: VLM_INPUT_HEIGHT
              value: "320"
            {{- range .Values.env }}
            - name: {{ .name }}
              value: {{ .value | quote }}
            {{- end }}
`,
  "docs/tuning.md": "Set RTVI_VLM_FRAMES to 8.\n",
};

/** The file with one text replaced. */
export function edited(file: string, from: string | RegExp, to: string) {
  const text = SMALL_BLUEPRINT[file]!.replace(from, () => to);
  if (text === SMALL_BLUEPRINT[file]) throw new Error(`${file} has no ${from}`);
  return { [file]: text };
}

export const READERS = ["docker-compose", "helm"];

export function useReaders() {
  const path = [process.env.PATH, ...READERS.map((name) => dirname(findProgram(name)!))].join(":");
  useEnvironment(() => ({ PATH: path }));
}
