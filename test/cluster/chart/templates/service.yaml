{{- if .Values.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: vss-rtvi-vlm
spec:
  # Wider than the Deployment's, so that it would select a copy from any release.
  selector:
    app.kubernetes.io/name: vss-rtvi-vlm
  ports:
    - {name: http, port: 8000, targetPort: http}
{{- end }}
