{{- define "labels" -}}
app.kubernetes.io/name: vss-rtvi-vlm
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}
