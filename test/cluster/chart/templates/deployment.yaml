{{- if .Values.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: vss-rtvi-vlm
spec:
  selector:
    matchLabels: {{- include "labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "labels" . | nindent 8 }}
    spec:
      securityContext: {{ toJson .Values.securityContext }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      {{- if .Values.waitForKafka.enabled }}
      initContainers:
        - name: wait-for-kafka
          image: test.local/base:1
          command: [/bin/sleep, "3600"]
      {{- end }}
      containers:
        - name: vss-rtvi-vlm
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
          command: [/opt/start/start.sh]
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: vss-rtvi-vlm-size}
          env:
            - name: KAFKA_BOOTSTRAP_SERVERS
              value: {{ .Release.Name }}-kafka.{{ .Release.Namespace }}:9092
            - name: MODEL_PATH
              value: {{ quote .Values.modelPath }}
            - name: NGC_API_KEY
              valueFrom:
                secretKeyRef: {{ toJson .Values.global.ngcApiSecret }}
            - name: LICENCE
              valueFrom:
                secretKeyRef: {name: vss-rtvi-vlm-licence, key: licence}
            {{- range .Values.env }}
            - name: {{ .name }}
              value: {{ get $.Values.envOverrides .name | default .value | quote }}
            {{- end }}
          readinessProbe:
            httpGet: {path: /v1/health/ready, port: http}
            periodSeconds: 1
          resources:
            limits:
              memory: {{ .Values.memoryLimit }}
              {{- with .Values.gpuResourceName }}
              {{ . }}: 1
              {{- end }}
          volumeMounts:
            - {name: start, mountPath: /opt/start}
            - {name: shm, mountPath: /dev/shm}
            {{- range $inside, $_ := .Values.hostMounts }}
            - {name: host-{{ adler32sum $inside }}, mountPath: {{ $inside }}, readOnly: true}
            {{- end }}
      volumes:
        - name: start
          configMap: {name: vss-rtvi-vlm-start, defaultMode: 0555}
        - name: shm
          emptyDir: {medium: Memory, sizeLimit: {{ .Values.shmSize }}}
        {{- range $inside, $outside := .Values.hostMounts }}
        - {name: host-{{ adler32sum $inside }}, hostPath: {path: {{ quote $outside }}}}
        {{- end }}
{{- end }}
