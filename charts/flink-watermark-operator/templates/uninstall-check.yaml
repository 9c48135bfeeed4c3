{{- if and .Values.admission.enabled .Values.admission.uninstallGuard }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "watermark.fullname" . }}-uninstall
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "watermark.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 240
  # After a refusal it stays for a while, since its log names the jobs.
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: {{- merge (dict "app.kubernetes.io/component" "uninstall") (include "watermark.instanceLabels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "watermark.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: check
          {{- include "watermark.container" . | nindent 10 }}
          args:
            - uninstall-check
            {{- range .Values.watchNamespaces }}
            - --namespace={{ . }}
            {{- end }}
{{- end }}
