apiVersion: v1
kind: Service
metadata:
  name: {{ include "watermark.fullname" . }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "watermark.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  selector: {{- include "watermark.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.httpPort }}, targetPort: http, protocol: TCP}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "watermark.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (dict) (.Values.serviceMonitor.labels | default dict) (include "watermark.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "watermark.instanceLabels" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      # A metric's namespace label is the job's, not the operator's.
      honorLabels: true
{{- end }}
