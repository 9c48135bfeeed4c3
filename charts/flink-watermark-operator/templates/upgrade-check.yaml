{{- /*
Renders nothing. It refuses an upgrade that would take admission from a job that requires the agent.
The fail-closed webhooks name those jobs. The Service is asked for first, since an installer who
never had admission may have no right to read webhooks.
*/ -}}
{{- $name := include "watermark.admissionName" . }}
{{- $narrower := or (not .Values.admission.enabled) .Values.watchNamespaces }}
{{- if and .Release.IsUpgrade .Values.admission.uninstallGuard $narrower }}
{{- if lookup "v1" "Service" .Release.Namespace $name }}
{{- $registered := lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" $name }}
{{- $abandoned := list }}
{{- range $webhook := $registered.webhooks }}
{{- $namespace := $webhook.name | splitList "." | first }}
{{- if and (eq $webhook.failurePolicy "Fail") (not (and $.Values.admission.enabled (has $namespace $.Values.watchNamespaces))) }}
{{- range (last $webhook.objectSelector.matchExpressions).values }}
{{- $abandoned = append $abandoned (print $namespace "/" .) }}
{{- end }}
{{- end }}
{{- end }}
{{- with $abandoned }}
{{- fail (printf "Refusing to upgrade. With these values of admission.enabled and watchNamespaces, new TaskManagers of these FlinkDeployments would start without the watermark agent, and lose or corrupt data: %s. To upgrade anyway: --set admission.uninstallGuard=false" (join ", " .)) }}
{{- end }}
{{- end }}
{{- end }}
