{{- if .Values.podDisruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "watermark.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "watermark.labels" . | nindent 4 }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  selector:
    matchLabels: {{- include "watermark.selector" . | nindent 6 }}
{{- end }}
