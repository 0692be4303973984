{{/* 52 characters, since a StatefulSet adds 11 to its name for a label of at most 63. */}}
{{- define "daybit.name" -}}
{{- ternary .Release.Name (printf "%s-daybit" .Release.Name) (contains "daybit" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "daybit.selector" -}}
app.kubernetes.io/name: daybit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "daybit.labels" -}}
{{ include "daybit.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* The rules that span several values, or that need a better message than the schema's. */}}
{{- define "daybit.validate" -}}
{{- $many := gt (int .replicas) 1 -}}
{{- if not .image -}}
  {{- fail "set image: none is published, so build one from the Dockerfile" -}}
{{- end -}}
{{- if not (and .secret.name .secret.adminKey) -}}
  {{- fail "set secret.name to a Secret, and secret.adminKey to its entry that holds the admin key" -}}
{{- end -}}
{{- if and (eq .database "sqlite") $many -}}
  {{- fail "SQLite allows one replica: set database to postgres for more" -}}
{{- end -}}
{{- if and (eq .database "sqlite") .secret.database -}}
  {{- fail "secret.database is not read on SQLite: set database to postgres" -}}
{{- end -}}
{{- if and (eq .database "postgres") (not .secret.database) -}}
  {{- fail "set secret.database to the Secret's entry that holds the postgres:// URL" -}}
{{- end -}}
{{- if and $many .backups.enabled (not .backups.existingClaim) (ne .backups.accessMode "ReadWriteMany") -}}
  {{- fail "replicas share the backups' volume: set backups.accessMode to ReadWriteMany, or backups.enabled to false" -}}
{{- end -}}
{{- if eq (int .service.port) (int .service.redisPort) -}}
  {{- fail "service.port and service.redisPort must differ" -}}
{{- end -}}
{{- end -}}
