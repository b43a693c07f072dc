{{- if .Values.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: vss-rtvi-vlm-size
data:
  VLM_INPUT_WIDTH: {{ quote .Values.frameSize.width }}
  VLM_INPUT_HEIGHT: {{ quote .Values.frameSize.height }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: vss-rtvi-vlm-start
data:
  start.sh: |
    #!/bin/sh
    echo "Licence: $LICENCE"
    echo "$KAFKA_BOOTSTRAP_SERVERS $KAFKA_ENABLED ${#LICENCE}" >>/opt/nvidia/rtvi/.rtvi/ngc_model_cache/starts
    SIM_HOST=0.0.0.0 exec /opt/rtvi/node /opt/rtvi/simulator.mjs
---
apiVersion: v1
kind: Secret
metadata:
  name: vss-rtvi-vlm-licence
data:
  licence: {{ b64enc .Values.licence }}
  session: {{ randAlphaNum 16 | b64enc }}
{{- end }}
