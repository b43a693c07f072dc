enabled: false
global: {}
image:
  repository: test.local/base
  tag: "1"
modelPath: "ngc:nim/nvidia/cosmos3-nano-reasoner:bf16-final"
waitForKafka:
  enabled: true
securityContext:
  runAsUser: 1001
  runAsGroup: 1001
gpuResourceName: nvidia.com/gpu
memoryLimit: 1Gi
shmSize: 16Gi
# The image has only a shell, so Node and the simulator are mounted from the machine.
hostMounts: {}
licence: planted-in-the-chart
frameSize:
  width: 608
  height: 320
envOverrides: {}
env:
  - name: VLM_MODEL_TO_USE
    value: cosmos-reason3
  - name: KAFKA_ENABLED
    value: "true"
  - name: VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK
    value: "20"
  - name: CHOOSE_FSELECT
    value: ""
  - name: SIM_CHUNK_MS
    value: "0"
  - name: NODE_OPTIONS
    value: ""
nodeSelector: {}
