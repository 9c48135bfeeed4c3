{{- /*
The Secret and the webhook configuration are empty here, and the operator fills them. Rendering is
then the same every time, no GitOps tool sees drift, and an uninstall removes both.
*/ -}}
{{- if .Values.admission.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "watermark.admissionName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "watermark.labels" . | nindent 4 }}
spec:
  selector: {{- include "watermark.selector" . | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.admission.port }}, targetPort: admission, protocol: TCP}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "watermark.admissionName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "watermark.labels" . | nindent 4 }}
type: Opaque
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ include "watermark.admissionName" . }}
  labels: {{- include "watermark.labels" . | nindent 4 }}
{{- end }}
