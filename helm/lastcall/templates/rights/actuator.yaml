{{- define "lastcall.actuatorRules" -}}
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [events], verbs: [list]}
{{ include "lastcall.ownerRules" (list . "get") }}
{{- if not .Values.dryRun }}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [""], resources: [pods], verbs: [delete]}
- {apiGroups: [""], resources: [pods/status], verbs: [patch]}
{{- if has "quit" .Values.ways }}
- {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
{{- end }}
{{- if has "exec" .Values.ways }}
- {apiGroups: [""], resources: [pods/exec], verbs: [get, create]}
{{- end }}
{{- if has "swap" .Values.ways }}
- {apiGroups: [""], resources: [pods], verbs: [patch]}
{{- end }}
{{- if .Values.failJobs }}
- {apiGroups: [batch], resources: [jobs], verbs: [patch]}
{{- end }}
{{- end }}
{{- end }}

{{- define "lastcall.actuatorClusterRules" -}}
{{- /* The emergency stop is an annotation on the namespace default. */ -}}
{{ include "lastcall.namespaceRules" (and .Values.watchNamespaces (append .Values.watchNamespaces "default" | uniq)) }}
{{- if has "conclude" .Values.ways }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
  resourceNames: [lastcall-latch, lastcall-latch-result, lastcall-latch-hold]
  verbs: [list, watch]
{{- end }}
{{- end }}

{{- /* A concluded pod is deleted only if its node is ready, and has not stopped it. The role keeps the name
"holds" even when it is empty, so that an upgrade replaces the one of that name that could patch nodes. */}}
{{- define "lastcall.nodeRules" -}}
{{- if and (has "conclude" .Values.ways) (not .Values.dryRun) -}}
- {apiGroups: [""], resources: [nodes], verbs: [get]}
{{- end }}
{{- end }}

{{- define "lastcall.placeholderRules" -}}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
{{- if and (has "conclude" .Values.ways) (not .Values.dryRun) }}
- {apiGroups: [""], resources: [pods], verbs: [create, delete]}
- {apiGroups: [""], resources: [serviceaccounts], resourceNames: [{{ include "lastcall.name" . }}-actuator], verbs: [get]}
{{- end }}
{{- end }}

{{- include "lastcall.grantWhereWatched" (list . "actuator" (include "lastcall.actuatorRules" .)) }}
{{ include "lastcall.grant" (dict "root" . "to" "actuator" "name" "actuator-cluster" "rules" (include "lastcall.actuatorClusterRules" .)) }}
{{ include "lastcall.grant" (dict "root" . "to" "actuator" "name" "holds" "rules" (include "lastcall.nodeRules" .)) }}
{{ include "lastcall.grant" (dict "root" . "to" "actuator" "name" "placeholders" "in" .Release.Namespace "rules" (include "lastcall.placeholderRules" .)) }}
